package dev.segue.connectors.delta.sink;

import dev.segue.connectors.delta.log.DeltaColumns;
import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.connectors.table.sink.TableLayout;
import dev.segue.formats.Compression;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.types.StructField;
import java.util.List;
import java.util.Set;

/** Works out how new files must hold a table's rows. */
final class DeltaLayouts {
  /** Their tables promise Iceberg metadata beside each commit. */
  private static final List<String> ICEBERG_VERSIONS = List.of("V1", "V2", "V3");

  private DeltaLayouts() {}

  /** Throws if Segue cannot write a stream's rows to the table. */
  static TableLayout of(DeltaLog log, Snapshot table, StructType stream) {
    // Kernel refuses constraints, generated columns and unknown features here.
    table.buildUpdateTableTransaction(Commits.ENGINE, Operation.STREAMING_UPDATE);
    for (String version : ICEBERG_VERSIONS) {
      if (Boolean.parseBoolean(
          table.getTableProperties().get("delta.enableIcebergCompat" + version))) {
        throw log.lacking("icebergCompat" + version);
      }
    }
    TableSchema schema = DeltaColumns.toWrite(table);
    for (StructField field : table.getSchema().fields()) {
      String name = field.getName();
      String unsupported = schema.unsupported().get(name);
      if (unsupported != null && (stream.find(name) >= 0 || !field.isNullable())) {
        throw new SegueException(
            "the column `"
                + name
                + "` of the table `"
                + log.name()
                + "` cannot be written: "
                + unsupported
                + ".");
      } else if (stream.find(name) < 0 && field.getMetadata().contains("CURRENT_DEFAULT")) {
        throw new SegueException(
            "the rows lack the column `"
                + name
                + "`, and Segue does not compute the table's default for it. Add it with `withColumn`.");
      }
    }
    StructType names = TableColumn.schemaOf(schema.columns());
    List<Integer> keys = table.getPartitionColumnNames().stream().map(names::indexOf).toList();
    boolean storesKeys =
        table.getProtocol().getWriterFeatures().contains("materializePartitionColumns");
    return new TableLayout(
        schema.columns(),
        storesKeys ? Set.of() : Set.copyOf(keys),
        DeltaPartitioner.of(schema.columns(), keys),
        Compression.SNAPPY);
  }
}
