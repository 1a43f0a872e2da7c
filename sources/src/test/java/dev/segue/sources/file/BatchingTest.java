package dev.segue.sources.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How files are cut into batches, and what happens when they change in between. */
class BatchingTest {
  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    run = new SourceRun(folder);
  }

  private SourceRun start(String format, String options) throws IOException {
    String all = "'path': 'in', 'schema': 'id int'" + options;
    return switch (format) {
      case "parquet" -> run.start(new ParquetSourceDefinition(), all);
      case "csv" -> run.start(new CsvSourceDefinition(), all);
      default -> run.start(new JsonSourceDefinition(), all);
    };
  }

  private Path write(String format, String stem, int... ids) throws IOException {
    String name = "in/" + stem + "." + format;
    return switch (format) {
      case "parquet" ->
          run.writeParquet(name, "id int", IntStream.of(ids).mapToObj(List::of).toList());
      case "csv" ->
          run.write(
              name,
              IntStream.of(ids)
                  .mapToObj(id -> id + "\n")
                  .collect(Collectors.joining("", "id\n", "")));
      case "json.gz" -> run.write(name, SourceRun.gzip(SourceRun.linesOf(ids)));
      default -> run.writeIds(name, ids);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void takesOneFileABatch(String format) throws IOException {
    write(format, "a", 1, 2);
    write(format, "b", 3);
    assertThat(start(format, ", 'maxFilesPerTrigger': 1").batches())
        .containsExactly(List.of(1, 2), List.of(3));
    assertThat(run.source().backlog().userLimited()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "json.gz", "csv", "parquet"})
  void takesExactlyTheRowsAllowedWhateverTheRestarts(String format) throws IOException {
    Random random = new Random(7);
    int total = 0;
    for (int file = 0; file < 12; file++) {
      int rows = 1 + random.nextInt(20);
      write(format, "part-" + file, IntStream.range(total, total + rows).toArray());
      total += rows;
    }
    start(format, ", 'maxRowsPerTrigger': 7");
    for (int next = 0; next < total; next += 7) {
      assertThat(run.batch())
          .isEqualTo(IntStream.range(next, Math.min(total, next + 7)).boxed().toList());
      if (random.nextBoolean()) {
        start(format, ", 'maxRowsPerTrigger': 7");
      }
    }
    assertThat(run.source().backlog().isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "json.gz", "parquet"})
  void splitsALargeFileAtTheEnginesTargets(String format) throws IOException {
    write(format, "a", IntStream.range(0, 30_000).toArray());
    write(format, "b", 30_000);
    run.targetRows = 2000;
    List<Object> first = start(format, "").batch();
    assertThat(first).hasSize(2000);
    assertThat(run.source().backlog().userLimited()).isFalse();

    run.targetRows = 1 << 20;
    run.targetBytes = 40_000;
    List<List<Object>> rest = start(format, "").batches();
    assertThat(rest).allMatch(batch -> batch.size() <= 10_000);
    assertThat(rest.stream().flatMap(List::stream).toList())
        .isEqualTo(IntStream.rangeClosed(2000, 30_000).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void plansTheFirstBatchByTheFirstRecordsUnlessOneIsBad(boolean isBad) throws IOException {
    String lines = ("{\"id\": 1, \"note\": \"" + "x".repeat(1000) + "\"}\n").repeat(1100);
    for (int file = 0; file < 4; file++) {
      run.write("in/" + file, (isBad ? "{\"id\": \"x\"}\n" : "") + lines);
    }
    run.keepsRejects = true;
    run.targetRows = 2000;

    assertThat(start("json", "").batch()).hasSize(isBad ? 1100 : 4400);
    assertThat(run.rejects).hasSize(isBad ? 1 : 0);
  }

  @Test
  void readsSeveralLargeTextFilesSideBySide() throws IOException {
    int rows = 95_000;
    for (int file = 20; file < 38; file++) {
      write("json", "part-" + file, IntStream.range(file * rows, (file + 1) * rows).toArray());
    }
    run.targetRows = 100_000;
    assertThat(start("json", "").batch()).hasSize(8 * rows);
    assertThat(run.splitsInLastBatch).isEqualTo(8);
    assertThat(run.drain()).hasSize(10 * rows).endsWith(38 * rows - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void packsSmallFilesIntoAFewSplits(String format) throws IOException {
    for (int id = 0; id < 300; id++) {
      write(format, "part-" + id, id);
    }
    assertThat(start(format, "").batch()).isEqualTo(IntStream.range(0, 300).boxed().toList());
    assertThat(run.splitsInLastBatch).isEqualTo(3);
  }

  @Test
  void readsAFixedFileAsItNowIs() throws IOException {
    write("json", "a", 1);
    run.write("in/b.json", "{\"id\": \"two\"}\n");
    start("json", ", 'maxFilesPerTrigger': 1").batch();
    assertThatThrownBy(run::batch).hasMessageContainingAll("in/b.json, line 1", "two");
    write("json", "b", 2, 3);
    assertThat(run.drain()).containsExactly(2, 3);
    assertThat(start("json", "").drain()).isEmpty();
    assertThat(run.warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "json.gz", "csv"})
  void resumesAChangedTextFileWhoseCommittedRecordsAreTheSame(String format) throws IOException {
    write(format, "a", 1, 2, 3);
    start(format, ", 'maxRowsPerTrigger': 2").batch();
    write(format, "a", 1, 2, 30, 40, 50);
    assertThat(start(format, ", 'maxRowsPerTrigger': 2").batch()).containsExactly(30, 40);
    write(format, "a", 1, 2, 30, 40, 500, 600);
    assertThat(run.drain()).containsExactly(500, 600);
  }

  @Test
  void resumesACopyOfAParquetFile() throws IOException {
    Path file = write("parquet", "a", 1, 2, 3);
    start("parquet", ", 'maxRowsPerTrigger': 2").batch();
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(start("parquet", "").drain()).containsExactly(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv", "parquet"})
  void stopsAtAFileWhoseCommittedRecordsChanged(String format) throws IOException {
    write(format, "a", 1, 2, 3);
    write(format, "b", 4);
    start(format, ", 'maxRowsPerTrigger': 2").batch();
    write(format, "a", 1, 20, 3, 5);
    assertThatThrownBy(start(format, "")::batch)
        .hasMessageContainingAll("`in/a." + format + "` has changed", "onGap: warn");
    assertThat(start(format, ", 'onGap': 'warn'").drain()).containsExactly(4);
    assertThat(run.gaps).singleElement().asString().contains("in/a." + format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void stopsAtAListedFileThatIsGone(String format) throws IOException {
    write(format, "a", 1);
    Path second = write(format, "b", 2);
    start(format, ", 'maxFilesPerTrigger': 1").batch();
    Files.delete(second);
    assertThatThrownBy(start(format, "")::batch)
        .hasMessageContainingAll("`in/b." + format + "`", "is gone", "onGap: warn");
    assertThat(start(format, ", 'onGap': 'warn'").drain()).isEmpty();
    assertThat(run.gaps).hasSize(1);
  }

  @Test
  void refusesALimitOfNothing() {
    assertThatThrownBy(() -> start("json", ", 'maxFilesPerTrigger': 0"))
        .hasMessageContaining("`maxFilesPerTrigger` must be at least 1");
  }
}
