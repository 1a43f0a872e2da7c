package dev.segue.connectors.delta.sink;

import dev.segue.connectors.table.sink.TableSink;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code delta} sink. */
public final class DeltaSinkDefinition implements SinkDefinition<DeltaSinkDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property("The table's folder: local, `hdfs://` or `s3a://`. A missing table is created.")
          String path,
      @Property(
              value = "The columns that partition a new table. An existing one keeps its own.",
              orElse = "[]")
          List<ColumnName> partitionBy,
      @Property(
              "How long committed rows wait, to become few large files in one commit. Without it, each batch is a commit.")
          @Nullable Duration publishEvery) {
    public Options {
      if (path.isBlank()) {
        throw new SegueException("`path` is empty. Name the table's folder.");
      }
    }
  }

  @Override
  public String name() {
    return "delta";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public List<String> folders(Options options, ConnectorContext context) {
    return List.of(context.resolve(options.path()));
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    return new TableSink(DeltaTarget.of(options, context), options.publishEvery(), context);
  }

  /** A table's rows have no order, so its readers could not tell a key's last version. */
  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.FINAL_ROWS;
  }
}
