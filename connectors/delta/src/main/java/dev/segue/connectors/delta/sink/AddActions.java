package dev.segue.connectors.delta.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.sink.TableLayout;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes new files as the log's {@code add} actions for one version of a table. */
record AddActions(DeltaLog log, Snapshot table, TableLayout layout, long nowMillis) {
  Row of(WrittenFile file) {
    Map<String, @Nullable String> partition = DeltaPartitioner.valuesOf(file.partition());
    requireFit(file, partition.keySet());
    Map<Integer, Object> fields = new HashMap<>();
    Map.of(
            "path", uriOf(file.path().substring(StoragePaths.child(log.location(), "").length())),
            "partitionValues", VectorUtils.stringStringMapValue(partition),
            "size", file.bytes(),
            "modificationTime", nowMillis,
            "dataChange", true,
            "stats",
                WrittenStatistics.toJson(
                    file,
                    TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(
                        table.getTableProperties())))
        .forEach((name, value) -> fields.put(AddFile.FULL_SCHEMA.indexOf(name), value));
    return SingleAction.createAddFileSingleAction(new GenericRow(AddFile.FULL_SCHEMA, fields));
  }

  /**
   * A file may be from a run before the table was overwritten with other columns, and would then
   * make it unreadable.
   */
  private void requireFit(WrittenFile file, Set<String> partitionColumns) {
    if (!partitionColumns.equals(Set.copyOf(((DeltaPartitioner) layout.partitioner()).names()))) {
      throw changed("its partitioning");
    }
    boolean widens =
        table.getProtocol().getReaderFeatures().stream()
            .anyMatch(feature -> feature.startsWith("typeWidening"));
    StructType stored = layout.storedSchema();
    for (ColumnSummary column : file.columns()) {
      DataType type = stored;
      for (String name : column.path()) {
        type =
            type instanceof StructType struct && struct.find(name) >= 0
                ? struct.type(struct.find(name))
                : column.type();
      }
      if (!type.equals(column.type()) && !(widens && Conversions.exists(column.type(), type))) {
        throw changed("the type of `" + String.join(".", column.path()) + "`");
      }
    }
  }

  private SegueException changed(String what) {
    return new SegueException(
            "the table `"
                + log.name()
                + "` has changed "
                + what
                + " since some rows were committed, so it cannot take them.")
        .withNote(
            "Restore the table to an earlier version until they are written, or write to it with a new checkpoint.");
  }

  private static String uriOf(String relativePath) {
    return URLEncoder.encode(relativePath, UTF_8)
        .replace("+", "%20")
        .replace("%2F", "/")
        .replace("%3D", "=");
  }
}
