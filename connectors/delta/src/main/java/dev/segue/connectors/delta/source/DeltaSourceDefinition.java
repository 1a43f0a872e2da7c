package dev.segue.connectors.delta.source;

import dev.segue.connectors.table.source.Table;
import dev.segue.connectors.table.source.TableOptions;
import dev.segue.connectors.table.source.TableSourceDefinition;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.util.List;

/** The {@code delta} source. */
public final class DeltaSourceDefinition
    extends TableSourceDefinition<DeltaSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property("The table's folder: local, `hdfs://` or `s3a://`.") String path,
      @Property(value = "What to read of it.", shape = Property.Shape.INLINE)
          TableOptions reading) {}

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
  protected TableOptions readingOf(Options options) {
    return options.reading();
  }

  @Override
  protected Table connect(Options options, ConnectorContext context) throws IOException {
    return DeltaTable.open(options.path(), context);
  }
}
