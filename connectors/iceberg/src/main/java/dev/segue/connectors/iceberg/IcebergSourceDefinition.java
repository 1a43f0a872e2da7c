package dev.segue.connectors.iceberg;

import dev.segue.connectors.iceberg.catalog.TableAddress;
import dev.segue.connectors.iceberg.read.IcebergTable;
import dev.segue.connectors.table.source.TableOptions;
import dev.segue.connectors.table.source.TableSourceDefinition;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.util.List;

/** The {@code iceberg} source. */
public final class IcebergSourceDefinition
    extends TableSourceDefinition<IcebergSourceDefinition.Options> {
  /** Its options. */
  public record Options(
      @Property(value = "Where the table is.", shape = Property.Shape.INLINE) TableAddress address,
      @Property(value = "What to read.", shape = Property.Shape.INLINE) TableOptions reading) {}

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
  protected TableOptions readingOf(Options options) {
    return options.reading();
  }

  @Override
  protected dev.segue.connectors.table.source.Table connect(
      Options options, ConnectorContext context) throws IOException {
    return IcebergTable.open(options.address(), context);
  }
}
