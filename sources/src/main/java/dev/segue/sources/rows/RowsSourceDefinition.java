package dev.segue.sources.rows;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The source behind what a program makes of a batch in {@code foreachBatch}, of a memory table, or
 * of its own values.
 */
public final class RowsSourceDefinition implements SourceDefinition<RowsSourceDefinition.Options> {
  /** Its options. The Java API attaches the rows; a job file cannot. */
  public record Options(StructType schema, Iterable<Batch> rows) {}

  @Override
  public String name() {
    return "batchRows";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public SchemaOrigin schemaOrigin(Options options) {
    return SchemaOrigin.OPTIONS;
  }

  @Override
  public SourceColumns columns(Options options, ConnectorContext context) {
    return SourceColumns.of(options.schema());
  }

  @Override
  public @Nullable Node check(
      Options options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    return position;
  }

  @Override
  public boolean hasSnapshot(Options options, ConnectorContext context) {
    return true;
  }

  @Override
  public Optional<List<Split>> snapshot(
      Options options, SourceColumns columns, ConnectorContext context) {
    return Optional.of(new RowsSource(options.rows(), null).plan());
  }

  @Override
  public Source open(Options options, SourceContext context) {
    return new RowsSource(options.rows(), context.position());
  }
}
