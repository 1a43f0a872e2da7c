package dev.segue.connectors.table.sink;

import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;

/**
 * A new data file, in its place.
 *
 * @param partition as {@link Partitioner#nameOf} gave it
 */
public record WrittenFile(
    String path, String partition, long bytes, long rows, List<ColumnSummary> columns) {
  /** Describes a file from its footer. */
  public static WrittenFile read(Storage storage, String path, String partition)
      throws IOException {
    try (InputFile input = storage.open(path)) {
      ParquetFile footer = ParquetFile.read(input, path);
      return new WrittenFile(path, partition, input.length(), footer.rows(), footer.summarize());
    }
  }
}
