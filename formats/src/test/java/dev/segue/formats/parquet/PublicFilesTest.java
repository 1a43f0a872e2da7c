package dev.segue.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of Apache's parquet-testing repository, where they are at hand. */
class PublicFilesTest {
  private static final Path DATA =
      Path.of(System.getProperty("segue.root") + "/../shared/data/parquet");

  /** The files that DuckDB cannot read in full. */
  private static final Set<String> CHECKED_BY_HAND =
      Set.of(
          "byte_stream_split_extended.gzip.parquet",
          "hadoop_lz4_compressed.parquet",
          "int96_from_spark.parquet");

  @TempDir Path folder;

  @BeforeEach
  void needsTheFiles() {
    assumeTrue(Files.isDirectory(DATA));
  }

  @Test
  void everyFileReadsAsItsPlainCopyByDuckDb() throws IOException, SQLException {
    List<Path> files;
    try (Stream<Path> all = Files.list(DATA)) {
      files =
          all.filter(
                  file ->
                      file.toString().endsWith(".parquet")
                          && !CHECKED_BY_HAND.contains(file.getFileName().toString()))
              .sorted()
              .toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      byte[] content = Files.readAllBytes(file);
      ParquetFile footer = ParquetBytes.footer(content);
      byte[] copy = ParquetBytes.fromDuckDb(folder, "from '" + file + "'", "");

      assertThat(footer.unsupportedColumns()).as(file.toString()).isEmpty();
      assertThat(ParquetBytes.read(content).rows)
          .as(file.toString())
          .isEqualTo(ParquetBytes.read(copy).rows);
    }
  }

  @Test
  void splitByteStreamsOfEveryTypeEqualTheirPlainTwins() throws IOException {
    byte[] content = Files.readAllBytes(DATA.resolve("byte_stream_split_extended.gzip.parquet"));
    List<Field> columns = ParquetBytes.footer(content).schema().fields();

    assertThat(columns).hasSize(14);
    for (int i = 0; i < columns.size(); i += 2) {
      List<String> split = ParquetBytes.read(content, StructType.of(columns.get(i + 1))).rows;
      assertThat(split.stream().map(row -> row.replace("_byte_stream_split", "_plain")))
          .hasSize(200)
          .isEqualTo(ParquetBytes.read(content, StructType.of(columns.get(i))).rows);
    }
  }

  @Test
  void readsHalfFloatsAsDuckDbDoes() throws IOException, SQLException {
    Path file = DATA.resolve("byte_stream_split_extended.gzip.parquet");
    byte[] copy = ParquetBytes.fromDuckDb(folder, "select float16_plain from '" + file + "'", "");

    assertThat(ParquetBytes.read(Files.readAllBytes(file), ParquetBytes.footer(copy).schema()).rows)
        .isEqualTo(ParquetBytes.read(copy).rows);
  }

  @Test
  void readsHadoopsFramesOfLz4() throws IOException {
    assertThat(rows("hadoop_lz4_compressed")).hasSize(4).isEqualTo(rows("lz4_raw_compressed"));
  }

  @Test
  void readsInt96BeyondTheRangeOfNanoseconds() throws IOException {
    assertThat(rows("int96_from_spark"))
        .containsExactly(
            "{'a':'2024-01-01T20:34:56.123456Z'}",
            "{'a':'2024-01-01T01:00:00Z'}",
            "{'a':'9999-12-31T03:00:00Z'}",
            "{'a':'2024-12-30T23:00:00Z'}",
            "{}",
            "{'a':'" + Values.instant(9089380393200000000L) + "'}");
  }

  private static List<String> rows(String name) throws IOException {
    return ParquetBytes.read(Files.readAllBytes(DATA.resolve(name + ".parquet"))).rows;
  }
}
