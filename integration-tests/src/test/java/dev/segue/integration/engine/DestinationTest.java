package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job whose sink changes, or whose output and checkpoint no longer belong together. */
class DestinationTest {
  private static final String FROM = "from: {json: {path: in, schema: id int}}\n";
  private static final String TO_CONSOLE = FROM + "to: {console: {rows: 0}}\n";

  @TempDir private Path root;
  private JobFolder folder;

  @BeforeEach
  void writeInput() throws IOException {
    folder = new JobFolder(root).file("in/1.json", "{'id':1}");
  }

  @Test
  void rowsThatWereOnlyShownAreNotPassedOver() throws Exception {
    folder.run(TO_CONSOLE);
    assertThatThrownBy(() -> folder.run(FROM))
        .hasMessageContainingAll("json out would never get them", "Batch 0 went to console");
    assertThat(root.resolve("out")).doesNotExist();
  }

  @Test
  void theConsoleDoesNotUseUpTheInputOfARealSink() throws Exception {
    folder.run(FROM).file("in/2.json", "{'id':2}");
    assertThatThrownBy(() -> folder.run(TO_CONSOLE)).hasMessageContaining("`console`");
    assertThat(folder.run(FROM).output()).containsExactly("{'id':1}", "{'id':2}");
    assertThat(folder.warnings()).isEmpty();
  }

  @Test
  void aConsoleThatHasShownNothingMayBeReplaced() throws Exception {
    Files.delete(root.resolve("in/1.json"));
    folder.run(TO_CONSOLE).file("in/1.json", "{'id':1}");
    assertThat(folder.run(FROM).output()).containsExactly("{'id':1}");
    assertThat(folder.warnings()).isEmpty();
  }

  @Test
  void anotherChangeSaysOnceWhichBatchesWentWhere() throws Exception {
    String moved = FROM + "to: {csv: {path: sheet}}\n";
    folder.run(FROM).file("in/2.json", "{'id':2}").run(FROM).file("in/3.json", "{'id':3}");
    folder.run(moved).file("in/4.json", "{'id':4}").run(moved);
    assertThat(folder.lines("sheet")).containsExactly("id", "3", "id", "4");
    assertThat(folder.warnings())
        .singleElement()
        .asString()
        .contains("Batches 0 to 1 went to json out. Batches from 2 on go to csv sheet.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"part-", ".batch-"})
  void anOutputThatIsAheadIsRefusedEvenWithoutItsFilesOrItsMarker(String gone) throws Exception {
    restoreAnOldCheckpoint(FROM);
    delete(outputFiles(gone));
    List<String> before = folder.output();
    assertThatThrownBy(() -> folder.check(FROM)).hasMessageContaining("`out` is ahead");
    assertThatThrownBy(() -> folder.run(FROM)).hasMessageContaining("already got batch 1");
    assertThat(folder.output()).isEqualTo(before);
  }

  @Test
  void theAdviceOfTheRefusalWritesEachRowOnce() throws Exception {
    restoreAnOldCheckpoint(FROM);
    assertThatThrownBy(() -> folder.run(FROM))
        .hasMessageContainingAll("`part-000000000001-*`", root.relativize(marker()).toString());
    Files.delete(marker());
    assertThatThrownBy(() -> folder.run(FROM)).hasMessageContaining("`out` is ahead");
    delete(outputFiles("part-000000000001-"));
    assertThat(folder.run(FROM).output()).containsExactly("{'id':1}", "{'id':2}");
  }

  @Test
  void rejectsThatAreAheadAreRefused() throws Exception {
    String job = TO_CONSOLE + "rejects: bad\n";
    restoreAnOldCheckpoint(job, "{'id':");
    assertThatThrownBy(() -> folder.run(job)).hasMessageContaining("`bad` is ahead");
  }

  private void restoreAnOldCheckpoint(String job) throws Exception {
    restoreAnOldCheckpoint(job, "{'id':2}");
  }

  /** Runs two batches, and puts back the checkpoint as it was after the first. */
  private void restoreAnOldCheckpoint(String job, String secondRecord) throws Exception {
    Path checkpoint = root.resolve("checkpoint");
    folder.run(job);
    try (Stream<Path> files = Files.walk(checkpoint)) {
      for (Path file : files.toList()) {
        Files.copy(file, root.resolve("backup").resolve(checkpoint.relativize(file)));
      }
    }
    folder.file("in/2.json", secondRecord).run(job);
    Files.move(checkpoint, root.resolve("lost"));
    Files.move(root.resolve("backup"), checkpoint);
  }

  private Path marker() throws IOException {
    return outputFiles(".batch-").get(0);
  }

  private List<Path> outputFiles(String partOfName) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve("out"))) {
      return files.filter(file -> file.getFileName().toString().contains(partOfName)).toList();
    }
  }

  private static void delete(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.delete(file);
    }
  }
}
