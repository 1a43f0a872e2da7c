package dev.segue.sinks.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.formats.json.JsonFileEncoder;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.PartitionNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest extends FileSinkTestBase {
  @Test
  void showsFilesOnlyOncePublishedAndInOrder() throws IOException {
    Sink sink = sink("");
    SinkWriter.Factory writers = start(sink, "query", 1, List.of());
    List<String> staged = new ArrayList<>(stage(writers, 10, 0, rows(3, "a")));
    staged.addAll(stage(writers, 9, 10, rows(2, "a")));
    staged.addAll(stage(writers, 9, 2, rows(1, "a")));
    assertThat(stage(writers, 9, 3, rows(0))).isEmpty();
    assertThat(visible()).isEmpty();
    sink.commit(Sink.Commit.ofStaged(0, staged));
    assertThat(ids()).containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", BY_K})
  void writesEachRowOnceWhereverItCrashes(String options) throws IOException {
    Path top = folder;
    boolean crashed = true;
    for (int moment = 0; crashed; moment++) {
      folder = Files.createDirectory(top.resolve("run-" + moment));
      storage = new CrashingStorage(moment);
      List<String> committed = List.of();
      try {
        Sink sink = sink(options);
        committed = stage(start(sink, "query", 1, List.of()), 0, 0, rows(1, "a", "b"));
        sink.commit(Sink.Commit.ofStaged(0, committed));
        crashed = false;
      } catch (CrashingStorage.Crash e) {
        assertThat(ids()).isSubsetOf(committed.isEmpty() ? List.of() : List.of(1, 2));
      }
      storage = new LocalStorage();
      sink(options).check("query");
      start(sink(options), "query", 2, committed);
      assertThat(ids())
          .as("moment %d", moment)
          .isEqualTo(committed.isEmpty() ? List.of() : List.of(1, 2));
      assertThat(staged()).isEmpty();
    }
  }

  @Test
  void anOlderRunLeavesANewerOnesFilesAlone() throws IOException {
    Sink older = sink("");
    stage(start(older, "query", 9, List.of()), 0, 0, rows(1, "a"));
    Sink newer = sink("");
    List<String> staged = stage(start(newer, "query", 10, List.of()), 0, 0, rows(2, "a"));
    older.discardUncommitted();
    start(sink(""), "query", 9, List.of());
    start(sink(""), "another", 99, List.of());
    newer.commit(Sink.Commit.ofStaged(0, staged));
    assertThat(ids()).containsExactly(2);
    assertThat(staged()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", BY_K})
  void doesNotBringBackAFileThatAReaderTook(String options) throws IOException {
    Sink sink = sink(options);
    List<String> staged = stage(start(sink, "query", 1, List.of()), 0, 0, rows(1, "a"));
    sink.commit(Sink.Commit.ofStaged(0, staged));
    Files.delete(folder.resolve("out").resolve(visible().get(0)));
    start(sink(options), "query", 2, staged);
    assertThat(visible()).isEmpty();
  }

  @Test
  void anAbandonedAttemptLeavesNothing() throws IOException {
    try (SinkWriter writer = start(sink(""), "query", 1, List.of()).open(new Context(), 0, 0)) {
      writer.write(rows(1, "a"));
    }
    assertThat(files()).isEmpty();
  }

  @Test
  void refusesAnotherQuerysOutputUnlessToldToAppend() throws IOException {
    run("first", BY_K, rows(1, "a"));
    assertThatThrownBy(() -> sink("").check("second"))
        .hasMessageContainingAll("`out` already holds files", "append: true");
    run("second", ", 'append': true", rows(2, "a"));
    sink("").check("first");
    sink("").check("second");
    assertThat(ids()).containsExactly(1, 2);
  }

  @Test
  void refusesWhatItCannotWrite() throws IOException {
    Files.createDirectories(folder.resolve("out/_spark_metadata"));
    assertThatThrownBy(() -> sink(", 'append': true").check("query"))
        .hasMessageContaining("_spark_metadata");
    assertThatThrownBy(() -> sink(", 'compression': 'snappy'"))
        .hasMessageContaining("for Parquet only");
    assertThatThrownBy(() -> sink(", 'partitionBy': 'kk'"))
        .hasMessageContaining("partitionBy: there is no column `kk`");
    assertThatThrownBy(() -> sink(", 'partitionBy': ['id', 'k']"))
        .hasMessageContaining("every column");
    mode = OutputMode.COMPLETE;
    assertThatThrownBy(() -> sink("")).hasMessageContaining("outputMode: update");
  }

  @Test
  void givesAnyTextAFolderOfItsOwn() throws IOException {
    String tooLong = "x".repeat(300);
    run(
        "query",
        BY_K,
        rows(0, "../../up", "", null, "100%", "a\nb", PartitionNames.NULL, tooLong, tooLong + "y"));
    assertThat(visible())
        .map(file -> file.getParent().toString())
        .containsExactlyInAnyOrder(
            "k=..%2F..%2Fup",
            "k=__HIVE_DEFAULT_PARTITION__",
            "k=100%25",
            "k=a%0Ab",
            "k=%5F_HIVE_DEFAULT_PARTITION__",
            "k=__VALUE_IN_FILE__");
    assertThat(lines()).contains("{\"id\":0}", "{\"id\":6,\"k\":\"" + tooLong + "\"}").hasSize(8);
    assertThat(warnings).singleElement().asString().contains("`k`");
  }

  @Test
  void interleavedValuesShareFilesAndKeepTheirOrder() throws IOException {
    run(
        "query",
        BY_K,
        rows(0, IntStream.range(0, 10_000).mapToObj(id -> "v" + id % 2).toArray(String[]::new)));
    assertThat(visible()).hasSize(2);
    assertThat(ids().subList(0, 5000))
        .isEqualTo(IntStream.range(0, 5000).map(i -> 2 * i).boxed().toList());
  }

  @Test
  void sortedValuesMakeOneFileEachHoweverSmallTheBuffer() throws IOException {
    OutputFolder output = OutputFolder.of(folder.resolve("out").toString(), "query");
    Attempt attempt =
        new Attempt(
            storage, output, 1, output.newStem(0, 0), new JsonFileEncoder(Compression.NONE));
    try (SinkWriter writer =
        new PartitionedWriter(attempt, Partitioning.of(SCHEMA, List.of(new ColumnName("k"))), 1)) {
      writer.write(rows(1, "a", "a"));
      writer.write(rows(3, "a", "b"));
      writer.write(rows(5, "b"));
      start(sink(BY_K), "query", 2, writer.finish().stream().toList());
    }
    assertThat(visible()).hasSize(2);
    assertThat(ids()).containsExactly(1, 2, 3, 4, 5);
  }
}
