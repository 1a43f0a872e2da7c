package dev.segue.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.Compression;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.WideDecimalVector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Random rows are written here, copied by another implementation, and read back here. */
class InteroperabilityTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "1, 12000, SNAPPY, snappy, v1",
    "2, 3000, ZSTD, brotli, v2",
    "3, 3000, GZIP, lz4_raw, v2",
    "4, 3, NONE, zstd, v1",
    "5, 3000, SNAPPY, gzip, v2"
  })
  void rowsSurviveDuckDb(long seed, int rows, Compression ours, String codec, String version)
      throws IOException, SQLException {
    List<String> expected = writeRandom(seed, rows, ours);

    byte[] copy =
        ParquetBytes.fromDuckDb(
            folder,
            "from '" + written() + "'",
            ", compression " + codec + ", parquet_version " + version);

    assertThat(ParquetBytes.footer(copy).schema()).isEqualTo(RandomRows.SCHEMA);
    assertThat(ParquetBytes.read(copy).rows).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "6, SNAPPY, PARQUET_1_0",
    "7, ZSTD, PARQUET_2_0",
    "8, NONE, PARQUET_2_0",
    "9, GZIP, PARQUET_1_0"
  })
  void rowsSurviveParquetJava(long seed, Compression ours, WriterVersion version)
      throws IOException {
    List<String> expected = writeRandom(seed, 2500, ours);

    byte[] copy = copyWithParquetJava(version, seed);

    assertThat(ParquetBytes.read(copy).rows).isEqualTo(expected);
    ParquetFile file = ParquetBytes.footer(copy);
    Random random = new Random(seed);
    for (int i = 0; i < 10; i++) {
      int from = random.nextInt(expected.size() - 100);
      Collected part = new Collected(file.schema());
      file.read(
          new MemoryFile(copy), 0, from, from + 100L, Projection.all(file.schema()), part, part);
      assertThat(part.rows).isEqualTo(expected.subList(from, from + 100));
    }
  }

  @Test
  void statisticsAreThoseOfTheValues() throws IOException, SQLException {
    for (long seed = 10; seed < 13; seed++) {
      writeRandom(seed, 4000, Compression.SNAPPY);
      StringJoiner checks = new StringJoiner(" union all ");
      for (String column : List.of("a", "b", "c", "d", "e", "h", "i", "j", "k", "l", "m", "n")) {
        checks.add(
            """
            select path_in_schema from parquet_metadata('%1$s') where path_in_schema = '%2$s'
            and (stats_min_value, stats_max_value, stats_null_count) is distinct from
            (select (min(%2$s)::text, max(%2$s)::text, count(*) - count(%2$s)) from (from '%1$s' limit 9999))
            """
                .formatted(written(), column));
      }
      assertThat(ParquetBytes.askDuckDb(checks.toString()))
          .as("columns with wrong statistics, seed " + seed)
          .isEmpty();
    }
  }

  @Test
  void wideDecimalsThatFitLongsAreWrittenAndReadAsSuch() throws IOException, SQLException {
    StructType schema = TypeParser.parseSchema("x decimal(30,2)");
    long[] unscaled = {-1, Long.MAX_VALUE, 128, Long.MIN_VALUE};
    List<String> texts = List.of("-0.01", "92233720368547758.07", "1.28", "-92233720368547758.08");
    Batch rows = new Batch(List.of(new WideDecimalVector(schema.type(0), 4, unscaled, null)), 4);

    byte[] file = ParquetBytes.write(schema, Compression.NONE, List.of(rows));

    Files.write(written(), file);
    assertThat(ParquetBytes.askDuckDb("select x::text from '" + written() + "'")).isEqualTo(texts);
    assertThat(
            ParquetBytes.askDuckDb(
                "select concat_ws(' ', stats_min_value, stats_max_value) from parquet_metadata('"
                    + written()
                    + "')"))
        .containsExactly(texts.get(3) + " " + texts.get(1));
    assertThat(ParquetBytes.read(file).rows)
        .zipSatisfy(texts, (row, text) -> assertThat(row).contains(text));
  }

  @ParameterizedTest
  @CsvSource({"0.0, 2.5, -0.0 2.5", "-1.0, -0.0, -1.0 0.0", "NaN, 1.0, ''"})
  void floatingBoundsSpanBothZerosAndAvoidNaN(double first, double second, String expected)
      throws IOException, SQLException {
    StructType schema = TypeParser.parseSchema("x double");
    Files.write(
        written(),
        ParquetBytes.write(
            schema,
            Compression.NONE,
            List.of(Batch.of(schema, List.of(List.of(first), List.of(second))))));

    assertThat(
            ParquetBytes.askDuckDb(
                "select concat_ws(' ', stats_min_value, stats_max_value) from parquet_metadata('"
                    + written()
                    + "')"))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @EnumSource(ParquetEncoding.class)
  void aDictionaryThatOutgrowsItsLimitGivesWayWithinTheChunk(ParquetEncoding encoding)
      throws IOException, SQLException {
    StructType schema = TypeParser.parseSchema("n bigint, s string, nothing void");
    List<List<@Nullable Object>> rows =
        LongStream.range(0, 300_000)
            .mapToObj(i -> Arrays.<@Nullable Object>asList(i / 2, "value " + i / 2, null))
            .toList();
    Files.write(
        written(),
        ParquetBytes.write(
            schema,
            new ParquetFileEncoder(Compression.SNAPPY, encoding),
            List.of(Batch.of(schema, rows))));

    assertThat(
            ParquetBytes.askDuckDb(
                "select count(*) from read_parquet('"
                    + written()
                    + "', file_row_number = true) where n = file_row_number // 2 and s = 'value ' || n and nothing is null"))
        .containsExactly("300000");
    assertThat(
            ParquetBytes.askDuckDb(
                "select encodings from parquet_metadata('" + written() + "') where column_id < 2"))
        .hasSize(2)
        .allMatch(
            encodings ->
                encodings.contains("RLE_DICTIONARY")
                    && encodings.contains("DELTA_") == (encoding == ParquetEncoding.DELTA));
  }

  private Path written() {
    return folder.resolve("segue.parquet");
  }

  private List<String> writeRandom(long seed, int rows, Compression compression)
      throws IOException {
    List<Batch> batches = new RandomRows(seed).batches(rows);
    Collected expected = new Collected(RandomRows.SCHEMA);
    batches.forEach(expected::accept);
    ParquetEncoding encoding = seed % 2 == 0 ? ParquetEncoding.PLAIN : ParquetEncoding.DELTA;
    byte[] content =
        ParquetBytes.write(
            RandomRows.SCHEMA, new ParquetFileEncoder(compression, encoding), batches);
    Files.write(written(), content);
    assertThat(ParquetBytes.read(content).rows).isEqualTo(expected.rows);
    return expected.rows;
  }

  private byte[] copyWithParquetJava(WriterVersion version, long seed) throws IOException {
    ParquetReader.Builder<Group> source =
        new ParquetReader.Builder<>(
            new LocalInputFile(written()), new PlainParquetConfiguration()) {
          @Override
          protected ReadSupport<Group> getReadSupport() {
            return new GroupReadSupport();
          }
        };
    Path copy = folder.resolve("copy.parquet");
    try (ParquetReader<Group> reader = source.usePageChecksumVerification().build()) {
      Group row = reader.read();
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(copy))
              .withType((MessageType) row.getType())
              .withWriterVersion(version)
              .withCompressionCodec(CompressionCodecName.SNAPPY)
              .withPageSize(2000)
              .withDictionaryPageSize(2000)
              .withByteStreamSplitEncoding(seed % 2 == 0)
              .build()) {
        for (; row != null; row = reader.read()) {
          writer.write(row);
        }
      }
    }
    return Files.readAllBytes(copy);
  }
}
