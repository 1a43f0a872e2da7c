package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the file sinks write comes back as it was, in Segue and in DuckDB. */
class OtherReadersTest {
  private static final String FROM = "from: {json: {path: in, schema: 'id int, k string'}}\n";
  private static final String LONG_TEXT = "x".repeat(300);

  @TempDir private Path root;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json", "csv"})
  void mistakablePartitionValuesAreStoredInTheFiles(String format) throws Exception {
    List<String> values = List.of("7", "", "NULL", "null", LONG_TEXT, "__HIVE_DEFAULT_PARTITION__");
    JobFolder writer = input(values);
    writer.run(FROM + "to: {%s: {path: table, partitionBy: k}}\n".formatted(format));

    assertThat(writer.warnings())
        .singleElement()
        .asString()
        .contains("`k`", "store the column too");
    String options = format.equals("csv") ? ", allow_quoted_nulls = false" : "";
    String files =
        "read_%s('%s/table/k=*/*', union_by_name = true%s".formatted(format, root, options);
    assertThat(
            askDuckDb(
                "select k from " + files + ", hive_partitioning = false) where id > 0 order by id"))
        .isEqualTo(values.subList(1, values.size()));
    assertThat(askDuckDb("select id from " + files + ") where k is null")).isEmpty();
    assertThat(readBack("{" + format + ": {path: ../table}}"))
        .containsExactlyInAnyOrderElementsOf(records(values));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json", "csv"})
  void emptyTextAmongNumbersKeepsAPartitionColumnText(String format) throws Exception {
    List<String> values = IntStream.range(0, 200).mapToObj(n -> n == 101 ? "" : "" + n).toList();
    input(values)
        .run(
            FROM
                + "steps: [{withColumn: {part: id}}]\nto: {%s: {path: table, partitionBy: [part, k]}}\n"
                    .formatted(format));
    assertThat(readBack("{" + format + ": {path: ../table}}"))
        .containsExactlyInAnyOrderElementsOf(records(values));
  }

  @ParameterizedTest
  @CsvSource({
    "'', PLAIN RLE RLE_DICTIONARY",
    "', encoding: delta', DELTA_BINARY_PACKED DELTA_LENGTH_BYTE_ARRAY PLAIN RLE RLE_DICTIONARY"
  })
  void parquetHasDeltaEncodingsOnlyOnRequest(String option, String encodings) throws Exception {
    List<String> values = IntStream.range(0, 5000).mapToObj(n -> "text " + n).toList();
    input(values)
        .run(
            FROM
                + "steps: [{withColumn: {few: id % 3}}]\nto: {parquet: {path: table"
                + option
                + "}}\n");

    String files = "'" + root + "/table/*.parquet'";
    assertThat(
            askDuckDb(
                "select distinct unnest(split(encodings, ', ')) from parquet_metadata("
                    + files
                    + ")"))
        .containsExactlyInAnyOrder(encodings.split(" "));
    assertThat(askDuckDb("select k from " + files + " order by id")).isEqualTo(values);
  }

  @Test
  void csvGuardsOnlyFormulasAndTheSourceUndoesIt() throws Exception {
    List<String> values =
        List.of("-5", "+4915112345", "-1.5e-3", "-", "=1+1", "@bob", "-1+2", "+A1");
    input(values).run(FROM + "to: {csv: {path: table}}\n");

    assertThat(
            askDuckDb("select k from read_csv('" + root + "/table/*', quote = '\"') order by id"))
        .containsExactly("-5", "+4915112345", "-1.5e-3", "-", "'=1+1", "'@bob", "'-1+2", "'+A1");
    assertThat(readBack("{csv: {path: ../table, escapeFormulas: true}}"))
        .isEqualTo(records(values));
  }

  @Test
  void csvKeepsARowOfNulls() throws Exception {
    new JobFolder(root)
        .file("in/a.json", "{'id':1,'k':'a'}", "{'id':null,'k':null}", "{'id':2}")
        .run(FROM + "steps: [{select: [k, id]}]\nto: {csv: {path: table}}\n");

    assertThat(
            askDuckDb(
                "select count(*) from read_csv('"
                    + root
                    + "/table/*') where id is null and k is null"))
        .containsExactly("1");
    assertThat(readBack("{csv: {path: ../table}}"))
        .containsExactly("{'id':1,'k':'a'}", "{}", "{'id':2}");
  }

  private JobFolder input(List<String> values) throws IOException {
    return new JobFolder(root).file("in/a.json", records(values).toArray(String[]::new));
  }

  private static List<String> records(List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(id -> "{'id':" + id + ",'k':'" + values.get(id) + "'}")
        .toList();
  }

  private List<String> readBack(String source) throws IOException, InterruptedException {
    return new JobFolder(root.resolve("reader"))
        .run("from: " + source + "\nsteps: [{select: [id, k]}]\n")
        .output();
  }

  /** The first column of DuckDB's answer. */
  private static List<String> askDuckDb(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
