package dev.segue.sources.file;

import static dev.segue.sources.file.SourceRun.linesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.sources.file.tracking.DurableFiles;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How files are recognised when names change, and when they are forgotten. */
class IdentityTest {
  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    run = new SourceRun(folder);
  }

  private SourceRun start(String path) throws IOException {
    return start(path, "");
  }

  private SourceRun start(String path, String options) throws IOException {
    return run.start(
        new JsonSourceDefinition(), "'path': '" + path + "', 'schema': 'id int'" + options);
  }

  private void writeAtOneTime(String name, int... ids) throws IOException {
    Files.setLastModifiedTime(run.writeIds(name, ids), FileTime.fromMillis(1_000_000));
  }

  private void rename(String from, String to) throws IOException {
    Files.move(Path.of(run.resolve(from)), Path.of(run.resolve(to)));
  }

  @Test
  void pointsAtAnotherMonthAndThenAtAll() throws IOException {
    writeAtOneTime("in/jan/a.json", 1);
    writeAtOneTime("in/feb/a.json", 2);
    writeAtOneTime("in/mar/a.json", 3);
    assertThat(start("in/jan").drain()).containsExactly(1);
    assertThat(start("in/feb").drain()).containsExactly(2);
    run.clock = Clock.offset(run.clock, Duration.ofDays(60));
    start("in/feb").commit();
    run.append("in/jan/a.json", linesOf(4));
    assertThat(start("in").drain()).containsExactly(4, 3);
    assertThat(start("in/mar").drain()).isEmpty();
    assertThat(run.warnings).isEmpty();
  }

  @Test
  void seesARewriteThatKeepsTheLengthAndTheTime() throws IOException {
    writeAtOneTime("in/a.json", 1);
    assertThat(start("in").drain()).containsExactly(1);
    writeAtOneTime("in/a.json", 2);
    assertThatThrownBy(() -> start("in").drain()).hasMessageContaining("`in/a.json` has changed");
    assertThat(start("in", ", 'onGap': 'warn'").drain()).isEmpty();
    assertThat(start("in").drain()).isEmpty();
    assertThat(run.gaps).hasSize(1);
  }

  @Test
  void seesARotationThatKeepsTheLengthAndTheTime() throws IOException {
    writeAtOneTime("in/a.log", 1);
    assertThat(start("in").drain()).containsExactly(1);
    run.append("in/a.log", linesOf(2));
    rename("in/a.log", "in/a.log.1");
    writeAtOneTime("in/a.log", 3);
    assertThat(start("in").drain()).containsExactly(2, 3);
  }

  @Test
  void remembersSuchARewriteUntilItsTurn() throws IOException {
    writeAtOneTime("in/a.json", 1);
    assertThat(start("in").drain()).containsExactly(1);
    writeAtOneTime("in/a.json", 2);
    start("in").commit();
    assertThatThrownBy(() -> start("in").drain()).hasMessageContaining("`in/a.json` has changed");
    writeAtOneTime("in/a.json", 1);
    assertThat(start("in").drain()).isEmpty();
    assertThat(run.gaps).isEmpty();
  }

  @Test
  void readsOnAfterAnEditThatKeepsTheLengthAndTheTime() throws IOException {
    writeAtOneTime("in/a.json", 1, 2);
    assertThat(start("in", ", 'maxRowsPerTrigger': 1").batch()).containsExactly(1);
    writeAtOneTime("in/a.json", 1, 3);
    assertThat(start("in").drain()).containsExactly(3);
    assertThat(start("in").drain()).isEmpty();
  }

  @Test
  void readsTheSameBytesInAnotherPartition() throws IOException {
    run.writeIds("jan/month=1/a.json", 1);
    run.writeIds("feb/month=2/a.json", 1);
    run.writeIds("copy/month=2/b.json", 1);
    assertThat(start("jan").drain()).containsExactly(1);
    assertThat(start("feb").drain()).containsExactly(1);
    assertThat(start("copy").drain()).isEmpty();
  }

  @Test
  void widensInTheMiddleOfAFile() throws IOException {
    run.writeIds("in/jan/a.json", 1, 2);
    run.writeIds("in/jan/b.json", 3);
    run.writeIds("in/feb/a.json", 4, 5);
    assertThat(start("in/jan", ", 'maxRowsPerTrigger': 1").batch()).containsExactly(1);
    assertThat(start("in/{jan,feb}/*.json").drain()).containsExactly(2, 3, 4, 5);
  }

  @Test
  void namesWhatANewPathLeavesUnreadAndResumesItLater() throws IOException {
    run.writeIds("in/jan/a.json", 1, 2);
    run.writeIds("in/feb/a.json", 3, 4);
    start("in/jan", ", 'maxRowsPerTrigger': 1").batch();
    assertThat(start("in/feb").drain()).containsExactly(3, 4);
    assertThat(run.warnings).singleElement().asString().contains("leaves out `a.json`");
    assertThat(start("in").drain()).containsExactly(2);
  }

  @Test
  void knowsACopyUnderAnotherPathButEachOnlyOnce() throws IOException {
    run.writeParquet("old/a", "id int", List.of(List.of(1)));
    run.start(new ParquetSourceDefinition(), "'path': 'old'").drain();
    run.writeParquet("new/x", "id int", List.of(List.of(1)));
    run.writeParquet("new/y", "id int", List.of(List.of(1)));
    run.writeParquet("new/z", "id int", List.of(List.of(2)));
    assertThat(run.start(new ParquetSourceDefinition(), "'path': 'new'").drain())
        .containsExactly(1, 2);
  }

  @Test
  void followsALogThroughItsRotations() throws IOException {
    run.writeIds("in/app.log", 1);
    start("in").drain();
    run.append("in/app.log", linesOf(2));
    rename("in/app.log", "in/app.log.1");
    run.writeIds("in/app.log", 3);
    assertThat(run.follow()).containsExactly(2, 3);
    run.append("in/app.log", linesOf(4));
    rename("in/app.log.1", "in/app.log.2");
    rename("in/app.log", "in/app.log.1");
    run.writeIds("in/app.log", 5);
    assertThat(start("in").drain()).containsExactly(4, 5);
  }

  @Test
  void aNewFileWithTheContentOfADeletedOneIsRead() throws IOException {
    writeAtOneTime("in/a.json", 1);
    start("in").drain();
    Files.delete(Path.of(run.resolve("in/a.json")));
    run.writeIds("in/b.json", 1);
    assertThat(run.follow()).containsExactly(1);
    run.writeIds("in/a.json", 2);
    assertThat(run.follow()).containsExactly(2);
  }

  @Test
  void knowsFilesThatComeBackAfterALostMount() throws IOException {
    run.writeIds("in/a.json", 1);
    start("in").drain();
    rename("in", "away");
    run.follow();
    run.clock = Clock.offset(run.clock, Duration.ofDays(3));
    run.follow();
    rename("away", "in");
    assertThat(run.follow()).isEmpty();
  }

  @Test
  void dropsDeletedFilesFromTheCheckpointAfterADay() throws IOException {
    List<Path> files = new ArrayList<>();
    for (int id = 0; id < 100; id++) {
      files.add(run.writeIds("in/" + id + ".json", id));
    }
    start("in").drain();
    for (Path file : files.subList(1, 100)) {
      Files.delete(file);
    }
    start("in").commit();
    assertThat(run.durableFiles()).isNotEmpty();
    run.clock = Clock.offset(run.clock, Duration.ofHours(25));
    run.writeIds("in/new.json", 100);
    assertThat(run.follow()).containsExactly(100);
    assertThat(run.durableFiles()).isEmpty();
    assertThat(NodeJson.compact(run.position())).hasSizeLessThan(400);
    assertThat(start("in").drain()).isEmpty();
  }

  @Test
  void aRecordWithOnlyItsFoldersColumnIsNoEnvelope() throws IOException {
    run.write("in/k=a/1.json", "{\"k\": \"a\"}\n{}\n{\"before\": null, \"after\": {\"id\": 1}}\n");
    run.keepsRejects = true;
    run.start(new JsonSourceDefinition(), "'path': 'in', 'schema': 'k string, id int'");
    assertThat(run.drain()).containsExactly("a", "a");
    assertThat(run.rejects).containsExactly("in/k=a/1.json, line 3");
  }

  /** Stores what the first release did once it had read these files. */
  private void readByFirstRelease(String folder, String... names) throws IOException {
    ByteWriter segment = new ByteWriter(64);
    for (String name : names) {
      FileInfo file = run.storage().stat(run.resolve(folder + "/" + name)).orElseThrow();
      segment.writeString(name);
      segment.writeVarLong(file.length());
      segment.writeZigZag(file.modifiedMillis());
    }
    run.restore(
        SourceColumns.of(TypeParser.parseSchema("id int")),
        "{\"ledger\": [\"%s\"], \"filesRead\": %d, \"order\": \"path\"}"
            .formatted(new DurableFiles(run, "files").write(segment), names.length));
  }

  @Test
  void readsOnFromTheFirstReleasesLedgerAndThenKnowsItsFiles() throws IOException {
    run.writeIds("in/jan/a.json", 1);
    run.writeIds("in/jan/b.json", 2);
    readByFirstRelease("in/jan", "a.json", "b.json");
    run.append("in/jan/a.json", linesOf(3));
    assertThat(start("in/jan").drain()).containsExactly(3);
    run.writeIds("in/feb/b.json", 4);
    assertThat(start("in").drain()).containsExactly(4);
    assertThat(run.durableFiles()).isEmpty();
  }

  @Test
  void findsAGapInAFileThatTheFirstReleaseRead() throws IOException {
    run.writeIds("in/a.json", 1);
    readByFirstRelease("in", "a.json");
    run.writeIds("in/a.json", 700, 800);
    assertThatThrownBy(start("in")::drain).hasMessageContainingAll("in/a.json", "onGap");
  }

  @Test
  void widensAtAnUpgradeUnlessTwoFilesLookAlike() throws IOException {
    writeAtOneTime("in/jan/a.json", 1);
    writeAtOneTime("in/feb/a.json", 2);
    readByFirstRelease("in/jan", "a.json");
    assertThatThrownBy(() -> start("in")).hasMessageContaining("Run once with `path` as it was");
    run.writeIds("in/feb/a.json", 2);
    assertThat(start("in").drain()).containsExactly(2);
  }

  @Test
  void warnsOfANewPathOnceItHasDrained() throws IOException {
    run.end = SourceContext.End.FIXED;
    run.writeIds("jan/a.json", 1);
    start("jan").drain();
    JsonSourceDefinition json = new JsonSourceDefinition();
    for (String path : List.of("jan", "feb")) {
      json.checkDrained(
          SourceRun.optionsOf(json, "'path': '" + path + "'"), Set.of(), run.position(), run);
    }
    assertThat(run.warnings).singleElement().asString().contains("`feb`", "no effect");
  }
}
