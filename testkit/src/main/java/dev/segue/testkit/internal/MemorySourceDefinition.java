package dev.segue.testkit.internal;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The source behind a memory stream. */
public final class MemorySourceDefinition
    implements SourceDefinition<MemorySourceDefinition.Options> {
  public static final String NAME = "memoryStream";

  /** Its options. */
  public record Options(@Property("The rows, which a `MemoryStream` attaches.") MemoryRows rows) {}

  @Override
  public String name() {
    return NAME;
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
    return SourceColumns.of(options.rows().schema());
  }

  @Override
  public @Nullable Node check(
      Options options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    int needed = MemorySource.Position.of(position).needed();
    if (needed > options.rows().size()) {
      throw new SegueException(
          "the checkpoint needs "
              + needed
              + " rows of a MemoryStream that has "
              + options.rows().size()
              + ". Restart with the same stream, or add its rows again.");
    }
    return position;
  }

  @Override
  public Source open(Options options, SourceContext context) {
    return new MemorySource(options.rows(), context);
  }
}
