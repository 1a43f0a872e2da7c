package dev.segue.sources.file.listing;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.spi.type.StructType;
import org.jspecify.annotations.Nullable;

/** The options that all file sources have. */
public record FileOptions(
    @Property("A file, folder or glob: local, `hdfs://` or `s3a://`.") String path,
    @Property(
            value =
                "The columns to read. Without it they are inherited, or read or inferred from the files at the first start.",
            fixed = true)
        @Nullable StructType schema,
    @Property(
            value =
                "The order of reading: by `path`, where digit runs compare as numbers, or by the time `modified`.",
            orElse = "path")
        FileOrder order,
    @Property("The most files that a batch takes.") @Nullable Integer maxFilesPerTrigger,
    @Property("The most records that a batch takes. A large file is split over batches.")
        @Nullable Long maxRowsPerTrigger,
    @Property(
            value =
                "Whether a file that is rewritten, or gone before it was read, makes the query `fail`, or only `warn`.",
            orElse = "fail")
        OnGap onGap,
    @Property(
            value =
                "Whether to read a Delta, Iceberg or Hudi folder as plain files, dead ones included.",
            orElse = "false")
        boolean ignoreTableLog,
    @Property(value = "Whether `key=value` folders give columns.", orElse = "true", fixed = true)
        boolean folderColumns) {

  /** What to do about a file whose unread records cannot be found any more. */
  public enum OnGap {
    FAIL,
    WARN
  }

  public FileOptions {
    if (path.isBlank()) {
      throw new SegueException("`path` is empty. Name a file, a folder or a glob.");
    }
    Limits.requirePositive("maxFilesPerTrigger", maxFilesPerTrigger);
    Limits.requirePositive("maxRowsPerTrigger", maxRowsPerTrigger);
  }
}
