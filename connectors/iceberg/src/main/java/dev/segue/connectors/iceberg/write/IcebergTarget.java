package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableAddress;
import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.iceberg.read.IcebergTypes;
import dev.segue.connectors.table.TableSchema;
import dev.segue.connectors.table.sink.OutputTable;
import dev.segue.connectors.table.sink.TableTarget;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.SinkContext;
import dev.segue.storage.FileInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Opens or creates the table of an {@code iceberg} sink. */
public final class IcebergTarget implements TableTarget {
  private final TableAddress address;
  private final List<String> partitionBy;
  private final SinkContext context;

  private IcebergTarget(TableAddress address, List<String> partitionBy, SinkContext context) {
    this.address = address;
    this.partitionBy = partitionBy;
    this.context = context;
  }

  /** Touches nothing. */
  public static TableTarget of(
      TableAddress address, List<String> partitionBy, SinkContext context) {
    return new IcebergTarget(address, partitionBy, context);
  }

  @Override
  public String description() {
    return "iceberg " + address.name(context);
  }

  @Override
  public Optional<OutputTable> find() throws IOException {
    TableHandle handle = new TableHandle(address, context, true);
    try {
      if (handle.refresh()) {
        return Optional.of(outputOf(handle));
      }
      PartitionSpecs.parse(partitionBy, newSchema());
      refuseOtherFiles();
      handle.close();
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  @Override
  public OutputTable create() throws IOException {
    TableHandle handle = new TableHandle(address, context, true);
    try {
      if (!handle.refresh()) {
        Schema schema = newSchema();
        Map<String, String> properties = new HashMap<>(Upkeep.PROPERTIES);
        // Every current reader knows version 2.
        properties.put(TableProperties.FORMAT_VERSION, "2");
        handle.create(schema, PartitionSpecs.parse(partitionBy, schema), properties);
      }
      return outputOf(handle);
    } catch (IOException | RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  private Schema newSchema() {
    return new Schema(
        IcebergTypes.toIceberg(context.schema(), new AtomicInteger()::incrementAndGet)
            .asStructType()
            .fields());
  }

  /**
   * A table in a folder of other data would hide that data, and its upkeep by other engines would
   * delete it.
   */
  private void refuseOtherFiles() throws IOException {
    for (String folder : address.folders(context)) {
      if (context.storage().stat(folder).filter(found -> !found.isFolder()).isPresent()) {
        throw new SegueException(
            "`" + context.display(folder) + "` is a file. A sink's `path` is a folder.");
      }
      for (FileInfo found : context.storage().list(folder)) {
        if (!found.name().startsWith(".")
            && !Set.of("metadata", "data", "_segue").contains(found.name())) {
          throw new SegueException(
              "`"
                  + context.display(folder)
                  + "` is not an Iceberg table, and holds other files, such as `"
                  + found.name()
                  + "`. Write to an empty folder.");
        }
      }
    }
  }

  private OutputTable outputOf(TableHandle handle) throws IOException {
    TableMetadata table = handle.metadata();
    if (table.formatVersion() == 1 && context.changeKey().isPresent()) {
      throw new SegueException(
          "the table `"
              + handle.name()
              + "` has format version 1, which cannot delete rows. Set its property `format-version` to 2, or write plain rows with `changelog`.");
    }
    TableSchema schema = IcebergColumns.forWriting().of(table.schema());
    schema
        .unsupported()
        .forEach(
            (name, reason) -> {
              org.apache.iceberg.types.Types.NestedField field =
                  table.schema().asStruct().field(name);
              if (context.schema().find(name) >= 0
                  || field.isRequired()
                  || field.writeDefault() != null) {
                throw new SegueException(
                    "the column `"
                        + name
                        + "` of the table `"
                        + handle.name()
                        + "` cannot be written: "
                        + reason
                        + " by the sink.");
              }
            });
    List<String> actual = PartitionSpecs.describe(table.spec());
    if (!partitionBy.isEmpty()
        && !PartitionSpecs.describe(PartitionSpecs.parse(partitionBy, table.schema()))
            .equals(actual)) {
      context.warn(
          "`partitionBy` has no effect, since the table `"
              + handle.name()
              + "` exists, and "
              + (actual.isEmpty()
                  ? "has no partitions."
                  : "is partitioned by " + String.join(", ", actual) + "."));
    }
    return handle.call(() -> new IcebergOutput(handle, schema.columns(), context));
  }
}
