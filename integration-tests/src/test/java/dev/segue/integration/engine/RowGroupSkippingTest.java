package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters over three files, of the ids 0 to 9, 10 to 19 and 20 to 29, a day apart. */
class RowGroupSkippingTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("id int, ts timestamp, n bigint");
  private static final String FROM = "params: {least: 20}\nfrom: {parquet: {path: ../in}}\n";
  private static final int INSIDE_FIRST_PAGE = 30;

  @TempDir private Path root;

  /** The first file's pages are damaged, so a query that reads them fails. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id > 9                                          | 20
          $least <= id                                    | 10
          id = 12 or id between 25 and 26                 | 3
          id in (10, 29) and n is null                    | 1
          ts >= '1970-01-11'                              | 20
          ts > timestamp '1970-01-31' - interval 2 days   | 1
          part = 'b'                                      | 10
          id > 9.5                                        | 20
          """)
  void leavesUnreadWhatAFilterWouldDrop(String condition, int rows) throws Exception {
    writeFiles(true);
    assertThat(output("job", filter(condition))).hasSize(rows);
  }

  @Test
  void skipsForAFilterBehindASequence() throws Exception {
    writeFiles(true);
    String job =
        "from: {followedBy: [{parquet: {path: ../in}}, {parquet: {path: ../in}}]}\n"
            + "steps: [{filter: id < 25}, {filter: id > 22}]\n";
    assertThat(new JobFolder(root.resolve("job")).run(job).output()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{filter: id >= 9}",
        "{filter: id > 9 or n is null}",
        "{filter: not (id > 9)}",
        "{watermark: {column: ts, delay: 1 day}}, {filter: id > 9}, {dropDuplicates: id}",
        "{withColumn: {id: id + 10}}, {filter: id > 9}"
      })
  void readsWhatMayMatter(String steps) throws Exception {
    writeFiles(true);
    assertThatThrownBy(() -> output("job", steps)).hasMessageContaining("checksum");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id <= 10",
        "id < 10",
        "19 = id",
        "id != 10",
        "id > n",
        "n <= -19",
        "n > null",
        "id in (9, 20.0)",
        "id between 9 and 10",
        "id = '19'",
        "ts <= date '1970-01-11'",
        "part > 'a' and id < 11",
        "part < 'b' or id = 29",
        "-id > -10"
      })
  void givesWhatReadingEverythingGives(String condition) throws Exception {
    writeFiles(false);
    assertThat(output("skipping", filter(condition)))
        .isEqualTo(output("reading", "{select: '*'}, " + filter(condition)));
  }

  private static String filter(String condition) {
    return "{filter: \"" + condition + "\"}";
  }

  private List<String> output(String folder, String steps) throws Exception {
    return new JobFolder(root.resolve(folder)).run(FROM + "steps: [" + steps + "]\n").output();
  }

  private void writeFiles(boolean damageFirst) throws IOException {
    for (int file = 0; file < 3; file++) {
      List<List<Object>> rows = new ArrayList<>();
      for (int id = 10 * file; id < 10 * file + 10; id++) {
        rows.add(
            Arrays.asList(
                id, Instant.EPOCH.plus(Duration.ofDays(id)), id % 2 == 0 ? null : (long) -id));
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      try (BatchWriter writer = new ParquetFileEncoder(Compression.NONE).open(out, SCHEMA)) {
        writer.write(Batch.of(SCHEMA, rows));
      }
      byte[] bytes = out.toByteArray();
      if (damageFirst && file == 0) {
        bytes[INSIDE_FIRST_PAGE] ^= 1;
      }
      Path folder = Files.createDirectories(root.resolve("in/part=" + (char) ('a' + file)));
      Files.write(folder.resolve("rows.parquet"), bytes);
    }
  }
}
