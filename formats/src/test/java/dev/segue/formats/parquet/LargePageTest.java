package dev.segue.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.parquet.read.ParkedScans;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * DuckDB ends a page only with its row group, so a large group has pages that are read in windows.
 */
class LargePageTest {
  private static final int ROWS = 560_000;
  private static final int SPLIT_ROWS = 28_000;
  private static final String QUERY =
      "select n * n * 7919 as square, n / 8 as eighth, if(n % 7 = 0, null, 'row number ' || n) as text, [n * n, -n] as pair from range("
          + ROWS
          + ") t(n)";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"snappy, v1", "zstd, v2", "uncompressed, v1"})
  void splitsReadALargeGroupOnce(String codec, String version) throws IOException, SQLException {
    byte[] content = write(codec, version);
    ParquetFile file = ParquetBytes.footer(content).resuming(new ParkedScans());
    long bytesRead = 0;

    // Every third split goes elsewhere, as on a cluster.
    for (int from = 0; from < ROWS; from += from % 3 == 0 ? 2 * SPLIT_ROWS : SPLIT_ROWS) {
      MemoryFile input = new MemoryFile(content);
      assertThat(check(file, input, from)).isEqualTo(SPLIT_ROWS);
      bytesRead += input.bytesRead();
    }

    assertThat(bytesRead).isLessThan(content.length + content.length / 4);
    assertThat(check(file, new MemoryFile(content), 17)).isEqualTo(SPLIT_ROWS);
  }

  @Test
  void aStoreThatFailsInsideAPageIsNotTakenForDamage() throws IOException, SQLException {
    byte[] content = write("snappy", "v1");
    ParquetFile file = ParquetBytes.footer(content).resuming(new ParkedScans());
    check(file, new MemoryFile(content), 0);

    assertThatThrownBy(() -> check(file, new MemoryFile(new byte[0]), ROWS / 2))
        .isInstanceOf(EOFException.class);
  }

  private byte[] write(String codec, String version) throws IOException, SQLException {
    return ParquetBytes.fromDuckDb(
        folder,
        QUERY,
        ", row_group_size 1000000, compression " + codec + ", parquet_version " + version);
  }

  /** Reads a split, and returns how many of its rows are right. */
  private static int check(ParquetFile file, MemoryFile input, int from) throws IOException {
    int[] next = {from};
    int[] right = {0};
    file.read(
        input,
        0,
        from,
        from + SPLIT_ROWS,
        Projection.all(file.schema()),
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            long n = next[0]++;
            List<Object> expected =
                Arrays.asList(
                    n * n * 7919,
                    n / 8.0,
                    n % 7 == 0 ? null : "row number " + n,
                    List.of(n * n, -n));
            right[0] += batch.row(row).equals(expected) ? 1 : 0;
          }
        },
        ReadProblems.REFUSED);
    return right[0];
  }
}
