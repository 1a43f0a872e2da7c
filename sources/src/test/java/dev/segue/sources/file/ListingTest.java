package dev.segue.sources.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.source.SourceContext;
import dev.segue.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest {
  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    run = new SourceRun(folder);
  }

  private SourceRun start(String path, String options) throws IOException {
    return run.start(
        new JsonSourceDefinition(), "'path': '" + path + "', 'schema': 'id int'" + options);
  }

  @Test
  void comparesRunsOfDigitsAsNumbersFolderByFolder() throws IOException {
    List<String> names =
        List.of(
            "a/9.json",
            "a/10.json",
            "a-1/1.json",
            "p-02.json",
            "p-2.json",
            "p-3.json",
            "p-99999999999999999999.json",
            "p-100000000000000000000.json");
    for (int i = 0; i < names.size(); i++) {
      run.writeIds("in/" + names.get(i), i);
    }
    assertThat(start("in", "").drain()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void sortsTheWaitingFilesAgainWhenTheOrderChanges() throws IOException {
    for (int id = 1; id <= 4; id++) {
      Files.setLastModifiedTime(
          run.writeIds("in/" + id + ".json", id), FileTime.fromMillis(10_000 - 1000 * id));
    }
    assertThat(start("in", ", 'maxFilesPerTrigger': 1").batch()).containsExactly(1);
    assertThat(start("in", ", 'maxFilesPerTrigger': 1, 'order': 'modified'").batch())
        .containsExactly(4);
    assertThat(start("in", ", 'order': 'modified'").drain()).containsExactly(3, 2);
  }

  @Test
  void skipsHiddenFilesAndTakesAnEmptyOneOnceItHasContent() throws IOException {
    run.writeIds("in/.a.json", 1);
    run.writeIds("in/_temporary/b.json", 2);
    run.writeIds("in/c.json");
    assertThat(start("in", "").drain()).isEmpty();
    run.writeIds("in/c.json", 3);
    run.source().refresh();
    assertThat(run.drain()).containsExactly(3);
  }

  @Test
  void passesOverUnfinishedCopiesButNotAFolderOfData() throws IOException {
    run.writeIds("in/_shard=0/a.json", 1);
    run.writeIds("in/_shard=0/b.json._COPYING_", 2);
    run.writeIds("in/_shard=0/_c=1.json", 3);
    run.writeIds("in/+tmp/orders/d.json", 4);
    run.start(new JsonSourceDefinition(), "'path': 'in'");
    assertThat(run.rows()).containsExactly(List.of(1L, 0, "in/_shard=0/a.json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "in/*.json | 3 4",
        "in/20?? | 1 2",
        "in/**/a.json | 1 3",
        "in/{2024,2030}/* | 1",
        "in/[!a].json | 4",
        "in/202[4-5]/*/b.* | 2",
        "in/a.json | 3",
        "in/x[1].txt | 5"
      })
  void matchesGlobs(String path, String ids) throws IOException {
    run.writeIds("in/2024/a.json", 1);
    run.writeIds("in/2025/01/b.json", 2);
    run.writeIds("in/a.json", 3);
    run.writeIds("in/b.json", 4);
    run.writeIds("in/x[1].txt", 5);
    assertThat(start(path, "").drain()).map(String::valueOf).containsExactly(ids.split(" "));
  }

  @Test
  void namesAMistypedPath() throws IOException {
    run.writeIds("live/a.json", 1);
    assertThatThrownBy(() -> start("lvie", ""))
        .hasMessage("the path `lvie` does not exist. Did you mean `live`?");
    assertThatThrownBy(() -> start("live/*.jsno", ""))
        .hasMessageContainingAll("no file matches `live/*.jsno`", "`a.json`");
  }

  @Test
  void asksForASchemaWhenThereAreNoFiles() throws IOException {
    run.write("in/.keep", "");
    assertThatThrownBy(() -> run.start(new JsonSourceDefinition(), "'path': 'in'"))
        .hasMessageContainingAll("`in` holds no files", "`schema`");
  }

  @ParameterizedTest
  @CsvSource({
    "in, _delta_log/0.json, Delta",
    "in/data/k=1, _delta_log/0.json, Delta",
    "in, .hoodie/hoodie.properties, Hudi",
    "in, metadata/v1.metadata.json, Iceberg",
    "in/data, metadata/v1.metadata.json, Iceberg",
    "in/**/*.json, data/_delta_log/0.json, Delta"
  })
  void refusesATableUnlessToldToIgnoreItsLog(String path, String log, String kind)
      throws IOException {
    run.writeIds("in/data/k=1/a.json", 1);
    run.write("in/" + log, "{}");
    assertThatThrownBy(() -> start(path, "")).hasMessageContainingAll(kind, "ignoreTableLog");
    assertThat(start(path, ", 'ignoreTableLog': true").drain()).containsExactly(1);
  }

  @Test
  void readsOnlyWhatSparkCommittedEvenAfterAMove() throws IOException {
    for (int id = 1; id <= 4; id++) {
      run.writeIds("in/k=a b/" + id + ".json", id);
    }
    run.write("in/_spark_metadata/8", "superseded");
    run.write("in/_spark_metadata/9.compact", sparkLog(1));
    run.write("in/_spark_metadata/10", sparkLog(2));
    assertThat(start("in", "").drain()).containsExactly(1, 2);

    run.write("in/_spark_metadata/11", sparkLog(4));
    run.source().refresh();
    assertThat(run.drain()).containsExactly(4);

    run.write("in/_spark_metadata/13", sparkLog(3));
    assertThatThrownBy(run.source()::refresh)
        .hasMessageContaining("`in/_spark_metadata/12` is missing");
  }

  @Test
  void aFileThatSparkCommittedMustBeThere() throws IOException {
    run.writeIds("in/k=a b/2.json", 2);
    run.write("in/_spark_metadata/0", sparkLog(1));
    run.write("in/_spark_metadata/1", sparkLog(2));
    assertThatThrownBy(start("in", "")::batch)
        .hasMessageContainingAll("`in/k=a b/1.json`", "is gone");
    assertThat(start("in", ", 'onGap': 'warn'").drain()).containsExactly(2);
  }

  private static String sparkLog(int id) {
    return "v1\n{\"path\":\"file:///elsewhere/out/k=a%20b/"
        + id
        + ".json\",\"size\":10,\"isDir\":false,\"action\":\"add\"}";
  }

  @Test
  void keepsAFixedEndAndCountsWhatCameLater() throws IOException {
    run.end = SourceContext.End.FIXED;
    run.writeIds("in/1.json", 1);
    start("in", "").commit();
    run.writeIds("in/2.json", 2);
    assertThat(start("in", "").drain()).containsExactly(1);
    assertThat(run.source().countLateFiles()).isEqualTo(1);
  }

  @Test
  void followsANewPathUntilItHasStarted() throws IOException {
    run.end = SourceContext.End.FIXED;
    run.writeIds("wrong/1.json", 1);
    run.writeIds("right/2.json", 2);
    start("wrong", "").commit();
    assertThat(start("right", "").drain()).containsExactly(2);
    assertThat(run.warnings).isEmpty();
  }

  @Test
  void knowsFilesAfterTheirFolderHasMoved() throws IOException {
    Path old = run.writeIds("old/1.json", 1).getParent();
    run.writeIds("old/2.json", 2);
    assertThat(start("old", ", 'maxFilesPerTrigger': 1").batch()).containsExactly(1);
    Files.move(old, old.resolveSibling("new"));
    assertThat(start("new", "").drain()).containsExactly(2);
    assertThat(run.warnings).isEmpty();
  }

  @Test
  void keepsFewFilesInTheCheckpointWhileFilesTrickleIn() throws IOException {
    run.write("in/.keep", "");
    start("in", "");
    for (int id = 0; id < 100; id++) {
      run.writeIds("in/" + id + ".json", id);
      run.source().refresh();
      assertThat(run.batch()).containsExactly(id);
      assertThat(run.durableFiles()).hasSizeLessThanOrEqualTo(7);
    }
    assertThat(start("in", "").drain()).isEmpty();
  }

  @Test
  void namesADamagedOrMissingLedger() throws IOException {
    for (int id = 0; id < 20; id++) {
      run.writeIds("in/" + id + ".json", id);
    }
    start("in", "").drain();
    FileInfo ledger = run.durableFiles().get(0);
    Files.writeString(Path.of(ledger.path()), "something else");
    assertThatThrownBy(() -> start("in", "")).hasMessageContainingAll(ledger.name(), "checksum");
    Files.delete(Path.of(ledger.path()));
    assertThatThrownBy(() -> start("in", "")).hasMessageContainingAll(ledger.name(), "is missing");
  }
}
