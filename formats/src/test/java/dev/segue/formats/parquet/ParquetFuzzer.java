package dev.segue.formats.parquet;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** A Jazzer target: any bytes give rows, or an error that names the file. */
public final class ParquetFuzzer {
  /** A few bytes can soundly hold billions of nulls. */
  private static final long MOST_ROWS = 20_000;

  private ParquetFuzzer() {}

  public static void fuzzerTestOneInput(byte[] content) throws IOException {
    try {
      ParquetFile file = ParquetBytes.footer(content);
      Collected collected = new Collected(file.schema());
      for (int group = 0; group < file.rowGroups(); group++) {
        long rows = Math.min(MOST_ROWS, file.rows(group));
        for (String column : file.schema().names()) {
          file.leastTimestamp(group, column);
        }
        file.bounds(group, Projection.all(file.schema()));
        file.read(
            new MemoryFile(content),
            group,
            content.length % 2 * rows / 2,
            rows,
            Projection.all(file.schema()),
            ParquetFuzzer::touch,
            collected);
      }
    } catch (SegueException e) {
      if (!e.detail().startsWith(ParquetBytes.NAME)) {
        throw new AssertionError("the error does not name the file", e);
      }
    }
  }

  private static void touch(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      batch.row(row);
    }
  }
}
