package dev.segue.sources.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.source.Split;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    run = new SourceRun(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "1, -2, int",
    "1, 3000000000, bigint",
    "1, 2.5, double",
    "1, 007, string",
    "1, 99999999999999999999, string",
    "2025-01-02, __HIVE_DEFAULT_PARTITION__, date",
    "2025-01-02, 2025-01-02 10%3A00%3A00, timestamp",
    "2025-01-02, 2025-13-45, string",
    "2025-01-02, 5, string"
  })
  void infersAFolderColumnsType(String first, String second, String type) throws IOException {
    run.writeIds("in/k=" + first + "/a.json", 1);
    run.writeIds("in/k=" + second + "/a.json", 2);
    run.start(new JsonSourceDefinition(), "'path': 'in'");
    assertThat(run.columns().schema().toDdl()).isEqualTo("id bigint, k " + type);
    assertThat(run.columns().fromFolders()).containsExactly("k");
    assertThat(run.drain()).hasSize(2);
  }

  @Test
  void givesOnlyTheDeclaredFolderColumns() throws IOException {
    run.write("in/year=2025/City=S%C3%A3o 100%/a.csv", "id,city\n1,São 100%\n");
    run.write("in/z.csv", "id,city\n2,stored\n");
    run.start(new CsvSourceDefinition(), "'path': 'in', 'schema': 'city string, id int'");
    assertThat(run.rows())
        .containsExactly(
            List.of("São 100%", 1, "in/year=2025/City=S%C3%A3o 100%/a.csv"),
            List.of("stored", 2, "in/z.csv"));
    assertThat(run.unknownFields).containsExactly("year");
  }

  @Test
  void tellsEmptyTextFromNull() throws IOException {
    String nulls = "in/a=__HIVE_DEFAULT_PARTITION__/b=__HIVE_DEFAULT_PARTITION__/";
    run.writeIds("in/a=/b=x/0.json", 0);
    run.writeIds(nulls + "1.json", 1);
    run.writeIds(nulls + "2.empty2.json", 2);
    run.writeIds(nulls + "3.empty2.empty1.json", 3);

    run.start(new JsonSourceDefinition(), "'path': 'in'");

    assertThat(run.rows())
        .extracting(row -> row.subList(1, 3))
        .containsExactly(
            List.of("", "x"), Arrays.asList(null, null), Arrays.asList("", null), List.of("", ""));
  }

  @Test
  void aValueThatOnlyItsFileStoresMakesTheFolderColumnText() throws IOException {
    run.writeIds("in/k=1/a.json", 1);
    run.writeIds("in/k=__VALUE_IN_FILE__/a.json", 2);

    run.start(new JsonSourceDefinition(), "'path': 'in'");

    assertThat(run.rows()).extracting(row -> row.get(1)).containsExactly("1", null);
  }

  @Test
  void treatsAFolderValueThatDoesNotFitAsBadRecords() throws IOException {
    run.writeIds("in/k=1/a.json", 1);
    run.writeIds("in/k=x/a.json", 2, 3);
    run.start(new JsonSourceDefinition(), "'path': 'in', 'schema': 'id int, k int'");
    assertThatThrownBy(run::batch).hasMessageContainingAll("in/k=x/a.json", "`x`", "`k`");
    run.keepsRejects = true;
    assertThat(run.drain()).containsExactly(1);
    assertThat(run.rejects).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"7, 007, 8", "1.1, 1.10, 2", "2025-01-02, 2025-01-02T10%3A30, 2025-01-03"})
  void treatsAFolderValueThatItsInferredTypeWouldChangeAsBadRecords(
      String first, String changed, String kept) throws IOException {
    run.writeIds("in/k=" + first + "/a.json", 1);
    assertThat(run.start(new JsonSourceDefinition(), "'path': 'in'").drain()).containsExactly(1L);
    run.writeIds("in/k=" + changed + "/a.json", 2);
    run.writeIds("in/k=" + kept + "/a.json", 3);
    run.source().refresh();
    assertThatThrownBy(run::drain).hasMessageContainingAll("`k`", "inferred", "`schema`");
    run.keepsRejects = true;
    assertThat(run.drain()).containsExactly(3L);
    assertThat(run.rejects).hasSize(1);
  }

  @Test
  void unitesParquetSchemasThatDrifted() throws IOException {
    run.writeParquet(
        "in/1.parquet", "id int, who struct<name: string>", List.of(Arrays.asList(1, null)));
    run.writeParquet(
        "in/2.parquet",
        "ID bigint, who struct<age: int, name: string>, note string",
        List.of(Arrays.asList(2L, null, "new")));
    run.start(new ParquetSourceDefinition(), "'path': 'in'");
    assertThat(run.columns().schema().toDdl())
        .isEqualTo("id bigint, who struct<name:string,age:int>, note string");
    assertThat(run.rows())
        .containsExactly(
            Arrays.asList(1L, null, null, "in/1.parquet"),
            Arrays.asList(2L, null, "new", "in/2.parquet"));

    run.writeParquet("in/3.parquet", "id int, extra int", List.of(List.of(3, 0)));
    run.source().refresh();
    assertThat(run.drain()).containsExactly(3L);
    assertThat(run.unknownFields).containsExactly("extra");
  }

  @Test
  void namesBothFilesOfAConflict() throws IOException {
    run.writeParquet("in/1.parquet", "id int", List.of(List.of(1)));
    run.writeParquet("in/2.parquet", "id boolean", List.of(List.of(true)));
    assertThatThrownBy(() -> run.start(new ParquetSourceDefinition(), "'path': 'in'"))
        .hasMessageContainingAll(
            "`id` is int in `in/1.parquet`, but boolean in `in/2.parquet`", "`schema`");
  }

  @Test
  void givesAStaticTableWithoutWriting() throws IOException {
    run.write("in/k=1/a.csv", "name;n\nx;2\n");
    CsvSourceDefinition csv = new CsvSourceDefinition();
    CsvSourceDefinition.Options options = SourceRun.optionsOf(csv, "'path': 'in', 'sep': ';'");
    List<List<Object>> rows = new ArrayList<>();
    for (Split split : csv.snapshot(options, csv.columns(options, run), run).orElseThrow()) {
      split.read(run, run, batch -> rows.add(batch.row(0)));
    }
    assertThat(rows).containsExactly(List.of("x", 2L, 1));
    assertThat(run.durableFiles()).isEmpty();
  }

  @Test
  void aStoredValueMustAgreeWithItsFolder() throws IOException {
    run.writeParquet(
        "in/year=2025/a.parquet",
        "id int, year int",
        List.of(List.of(1, 2025), List.of(2, 1987), Arrays.asList(3, null)));

    assertThatThrownBy(() -> run.start(new ParquetSourceDefinition(), "'path': 'in'").drain())
        .hasMessageContainingAll("`year`", "`1987`", "`2025`", "`folderColumns: false`");
    run.keepsRejects = true;
    assertThat(run.start(new ParquetSourceDefinition(), "'path': 'in'").drain())
        .containsExactly(1, 3);
  }

  @Test
  void neverWidensAWholeNumberThatADoubleWouldRound() throws IOException {
    run.writeParquet("in/1.parquet", "id bigint", List.of(List.of(9_007_199_254_740_993L)));
    run.writeParquet("in/2.parquet", "id double", List.of(List.of(1.0)));

    assertThatThrownBy(() -> run.start(new ParquetSourceDefinition(), "'path': 'in'"))
        .hasMessageContainingAll("`id`", "1.parquet", "`schema`");
  }
}
