package dev.segue.connectors.iceberg;

import dev.segue.connectors.iceberg.catalog.TableAddress;
import dev.segue.connectors.iceberg.write.IcebergTarget;
import dev.segue.connectors.table.sink.TableSink;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.ChangeSupport;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code iceberg} sink. */
public final class IcebergSinkDefinition implements SinkDefinition<IcebergSinkDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Where the table is.", shape = Property.Shape.INLINE) TableAddress address,
      @Property(
              value =
                  "How a new table is partitioned: by columns, or by `year(ts)`, `month(ts)`, `day(ts)`, `hour(ts)`, `bucket(16, id)` or `truncate(4, name)`.",
              orElse = "[]")
          List<String> partitionBy,
      @Property(
              "How long committed rows wait, to become one commit of few large files. Without it, each batch is a commit.")
          @Nullable Duration publishEvery) {}

  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public List<String> folders(Options options, ConnectorContext context) {
    return options.address().folders(context);
  }

  @Override
  public ChangeSupport changeSupport() {
    return ChangeSupport.UPSERTS;
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    return new TableSink(
        IcebergTarget.of(options.address(), options.partitionBy(), context),
        options.publishEvery(),
        context);
  }
}
