package dev.segue.sinks.file;

import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.Compression;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that all file sinks have. */
public record FileSinkOptions(
    @Property("The folder to write to: local, `hdfs://` or `s3a://`.") String path,
    @Property(value = "Columns that become `key=value` folders.", orElse = "[]")
        List<ColumnName> partitionBy,
    @Property(
            "`none`, `gzip`, `zstd`, or for Parquet `snappy`. Parquet's default is `snappy`, and the others' `none`.")
        @Nullable Compression compression,
    @Property(
            value = "Whether a new query may write to a folder that already holds files.",
            orElse = "false")
        boolean append,
    @Property(
            "How long committed rows wait, to become few large files. Without it, each batch is published at once.")
        @Nullable Duration publishEvery) {
  public FileSinkOptions {
    if (path.isBlank()) {
      throw new SegueException("`path` is empty. Name the folder to write to.");
    }
  }

  /** How long committed rows wait; zero if they do not. */
  Duration publishInterval() {
    return requireNonNullElse(publishEvery, Duration.ZERO);
  }

  List<String> folders(ConnectorContext context) {
    return List.of(context.resolve(path));
  }

  Compression textCompression() {
    return requireNonNullElse(compression, Compression.NONE);
  }
}
