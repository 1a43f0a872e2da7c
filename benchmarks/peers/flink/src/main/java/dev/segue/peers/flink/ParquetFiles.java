package dev.segue.peers.flink;

import java.nio.file.Path;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.formats.parquet.ParquetColumnarRowInputFormat;
import org.apache.flink.formats.parquet.row.ParquetRowDataBuilder;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.conf.Configuration;

/** Flink's own Parquet source and sink, on its internal rows. */
final class ParquetFiles {
  /** The folder of the run's input. */
  static final String INPUT = System.getenv("BENCHMARK_FILES");

  private ParquetFiles() {}

  static FileSource<RowData> source(String folder, RowType columns) {
    var format =
        new ParquetColumnarRowInputFormat<FileSourceSplit>(
            new Configuration(), columns, InternalTypeInfo.of(columns), 2048, true, true);
    return FileSource.forBulkFileFormat(format, path(folder))
        .setSplitAssigner(OrderedSplits::new)
        .build();
  }

  static FileSink<RowData> sink(RowType columns) {
    Configuration parquet = new Configuration();
    parquet.set("parquet.write.int64.timestamp", "true");
    parquet.set("parquet.timestamp.time.unit", "micros");
    parquet.set("parquet.compression", "SNAPPY");
    return FileSink.forBulkFormat(
            path("out"), ParquetRowDataBuilder.createWriterFactory(columns, parquet, true))
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withOutputFileConfig(new OutputFileConfig("part", ".parquet"))
        .build();
  }

  static org.apache.flink.core.fs.Path path(String name) {
    return new org.apache.flink.core.fs.Path(Path.of(name).toUri());
  }
}
