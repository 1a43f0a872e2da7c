package dev.segue.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Other programs find the input's rows in what the file sinks write by default. Spark and Python
 * each parse the input themselves, so Segue's own reader vouches for nothing.
 */
class FileReadersTest extends LakeTestBase {
  private static final int ROWS = 5000;

  private static final String FLAT =
      "id int, flag boolean, tiny tinyint, small smallint, big bigint, single float, real double,"
          + " money decimal(9,2), fine decimal(18,6), wide decimal(38,10), word string, text string,"
          + " day date, instant timestamp, wall timestamp_ntz, span interval day to second, term interval year to month";

  private static final String ALL =
      FLAT
          + ", raw binary, list array<int>, pairs map<string,bigint>, point struct<x: int, name: string>, deep array<struct<tags: array<string>>>";

  /** The least and greatest values, empty ones, and nulls. */
  private static final String EDGES =
      """
      {"id": 0}
      {"id": 1, "flag": false, "tiny": -128, "small": -32768, "big": -9223372036854775808, "single": -3.4028235e38, "real": 4.9e-324, \
      "money": -9999999.99, "fine": -999999999999.999999, "wide": -9999999999999999999999999999.9999999999, "word": "", "text": " a,\\"b\\";\\n\\\\ é語😀 ", \
      "day": "1000-01-01", "instant": "1000-01-01T00:00:00.000001Z", "wall": "1969-12-31T23:59:59.999999", \
      "span": "INTERVAL '-0 00:00:01' DAY TO SECOND", "term": "INTERVAL '-1-1' YEAR TO MONTH", \
      "raw": "", "list": [], "pairs": {}, "point": {"x": 0}, "deep": [null, {}, {"tags": []}, {"tags": [null]}]}
      {"id": 2, "flag": true, "tiny": 127, "small": 32767, "big": 9223372036854775807, "single": "NaN", "real": "-Infinity", \
      "money": 9999999.99, "fine": 999999999999.999999, "wide": 9999999999999999999999999999.9999999999, \
      "day": "9999-12-31", "instant": "9999-12-31T23:59:59.999999Z", "raw": "AP8A", "list": [null, 1], "pairs": {"a": null}}
      """;

  @ParameterizedTest
  @ValueSource(strings = {"", ", partitionBy: part"})
  void everyReaderFindsEveryTypeInParquet(String partitioning) throws Exception {
    write("parquet", partitioning, ALL);

    assertSparkReads(spark.read().parquet(folder + "/table"), ALL);
    assertThat(readInPython("parquet"))
        .containsExactly("duckdb agrees", "pyarrow agrees", "polars agrees", "fastparquet agrees");
  }

  @Test
  void everyReaderOfJsonFindsTheRows() throws Exception {
    write("json", "", ALL);

    assertSparkReads(spark.read().schema(ALL).json(folder + "/table"), ALL);
    assertThat(readInPython("json"))
        .containsExactly("duckdb agrees", "pyarrow agrees", "polars agrees");
  }

  @Test
  void everyReaderOfCsvFindsTheRows() throws Exception {
    write("csv", "", FLAT);
    Map<String, String> rfc4180 =
        Map.of(
            "header",
            "true",
            "escape",
            "\"",
            "multiLine",
            "true",
            "nullValue",
            "\0",
            "negativeInf",
            "-Infinity");

    assertSparkReads(spark.read().schema(FLAT).options(rfc4180).csv(folder + "/table"), FLAT);
    assertThat(readInPython("csv"))
        .containsExactly("duckdb agrees", "pyarrow agrees", "polars agrees");
  }

  private void write(String format, String options, String columns) throws Exception {
    Files.writeString(
        folder.resolve("in.json"),
        EDGES + IntStream.range(3, ROWS).mapToObj(this::record).collect(Collectors.joining()));
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        from: {json: {path: in.json, schema: "%s"}}
        steps: [{withColumn: {part: id %% 2}}]
        to: {%s: {path: table%s}}
        checkpoint: checkpoint
        trigger: availableNow
        """
            .formatted(columns, format, options));
    run(LAUNCHER, "run", "job.yaml");
  }

  /** Some columns repeat, and so get a dictionary, and the others do not. */
  private String record(int id) {
    Instant time = Instant.ofEpochMilli(random.nextLong(4_000_000_000_000L));
    return """
        {"id": %1$d, "flag": %2$b, "tiny": %3$d, "small": %1$d, "big": %4$d, "single": %3$d.25, "real": %5$s, \
        "money": %3$d.05, "fine": -%1$d.000001, "wide": %4$d.5, "word": "w%3$d", "text": "text %4$d", \
        "day": "%6$.10s", "instant": "%6$s", "wall": "%6$.19s", \
        "span": "INTERVAL '%3$d 01:02:03' DAY TO SECOND", "term": "INTERVAL '%3$d-2' YEAR TO MONTH", \
        "raw": "AQID", "list": [%1$d, %3$d], "pairs": {"k%3$d": %1$d}, "point": {"x": %1$d, "name": "n"}, "deep": [{"tags": ["a", "b"]}]}
        """
        .formatted(
            id, random.nextBoolean(), id % 100, random.nextLong(), random.nextGaussian(), time);
  }

  private void assertSparkReads(Dataset<Row> written, String columns) {
    Dataset<Row> expected =
        spark.read().schema(columns).option("mode", "FAILFAST").json(folder + "/in.json");
    Dataset<Row> read = written.drop("part");

    assertThat(read.schema().toDDL()).isEqualTo(expected.schema().toDDL());
    List<String> wanted = spelled(expected);
    List<String> found = spelled(read);
    assertThat(found).hasSize(ROWS);
    for (int row = 0; row < ROWS; row++) {
      assertThat(found.get(row)).isEqualTo(wanted.get(row));
    }
  }

  private static List<String> spelled(Dataset<Row> rows) {
    return rows.sort("id").selectExpr("cast(struct(*) as string)").collectAsList().stream()
        .map(row -> row.getString(0))
        .toList();
  }

  private List<String> readInPython(String format) throws Exception {
    return run(
        PYTHON,
        Path.of(getClass().getResource("/read_files.py").toURI()).toString(),
        format,
        "table",
        "in.json");
  }
}
