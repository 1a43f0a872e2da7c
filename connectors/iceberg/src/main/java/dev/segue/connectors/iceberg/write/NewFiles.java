package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.IcebergTypes;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.storage.StoragePaths;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;

/** Places new files in a table's folder, and describes them for its manifests. */
final class NewFiles {
  /** Leaves room for the file's name within the limits of disks and of S3. */
  private static final int LONGEST_FOLDERS = 250;

  private final TableMetadata table;
  private final String dataFolder;
  private final MetricsConfig metrics;

  NewFiles(TableHandle handle, TableMetadata table) {
    this.table = table;
    dataFolder = handle.io().rootOf(table) + "/data/";
    metrics =
        MetricsConfig.forTable(handle.tableOver(new StaticTableOperations(table, handle.io())));
  }

  /** The codec that a table asks for, if Segue writes that. */
  static Compression compressionOf(TableMetadata table) {
    return switch (table
        .property(TableProperties.PARQUET_COMPRESSION, "")
        .toLowerCase(Locale.ROOT)) {
      case "uncompressed" -> Compression.NONE;
      case "gzip" -> Compression.GZIP;
      case "snappy" -> Compression.SNAPPY;
      default -> Compression.ZSTD;
    };
  }

  /**
   * Where a file goes, as the metadata will name it. Folders only help people: the manifest has the
   * values.
   */
  String locationOf(SpecPartitioner.Partition partition, String name) {
    String folders = partition.spec().partitionToPath(partition.values());
    return dataFolder
        + (folders.isEmpty() || folders.length() > LONGEST_FOLDERS ? "" : folders + "/")
        + name;
  }

  DataFile describe(WrittenFile file, SpecPartitioner.Partition partition) {
    return DataFiles.builder(partition.spec())
        .withPath(locationOf(partition, StoragePaths.name(file.path())))
        .withFormat(FileFormat.PARQUET)
        .withPartition(partition.values())
        .withFileSizeInBytes(file.bytes())
        .withMetrics(metricsOf(file))
        .build();
  }

  private Metrics metricsOf(WrittenFile file) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (ColumnSummary column : file.columns()) {
      int id = column.id();
      MetricsModes.MetricsMode mode =
          table.schema().findField(id) == null ? MetricsModes.None.get() : metrics.columnMode(id);
      if (mode instanceof MetricsModes.None) {
        continue;
      }
      sizes.put(id, column.bytes());
      values.put(id, file.rows());
      nulls.put(id, column.nulls());
      if (column.least() != null
          && column.greatest() != null
          && !(mode instanceof MetricsModes.Counts)) {
        int length =
            mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
        Type type = IcebergTypes.toIceberg(column.type(), () -> id);
        lower.put(
            id,
            Conversions.toByteBuffer(type, below(IcebergTypes.toIceberg(column.least()), length)));
        above(IcebergTypes.toIceberg(column.greatest()), length)
            .ifPresent(bound -> upper.put(id, Conversions.toByteBuffer(type, bound)));
        if (column.type().isFloating()) {
          // The writer states no bounds for a column with a NaN.
          nans.put(id, 0L);
        }
      }
    }
    return new Metrics(file.rows(), sizes, values, nulls, nans, lower, upper);
  }

  private static Object below(Object least, int length) {
    return least instanceof String text
        ? UnicodeUtil.truncateStringMin(text, length)
        : least instanceof ByteBuffer bytes ? BinaryUtil.truncateBinaryMin(bytes, length) : least;
  }

  private static Optional<Object> above(Object greatest, int length) {
    return Optional.ofNullable(
        greatest instanceof String text
            ? UnicodeUtil.truncateStringMax(text, length)
            : greatest instanceof ByteBuffer bytes
                ? BinaryUtil.truncateBinaryMax(bytes, length)
                : greatest);
  }
}
