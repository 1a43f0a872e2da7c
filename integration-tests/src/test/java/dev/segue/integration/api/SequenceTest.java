package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.concat;
import static dev.segue.api.Functions.lit;
import static dev.segue.api.Functions.max;
import static dev.segue.api.Functions.variable;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.SequenceProgress;
import dev.segue.api.SourceProgress;
import dev.segue.api.Trigger;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequenceTest extends SessionTestBase {
  private final MemoryStream history = stream("id int");
  private final MemoryStream live = stream("id int");
  private final Dataset<Row> both = history.name("history").followedBy(live.name("live"));

  @Test
  void readsOneChildAtATimeAndShowsTheOthersAsIdle() {
    history.maxRowsPerBatch(2);
    harness(both)
        .add(history, row(1), row(2), row(3))
        .add(live, row(4))
        .runBatch()
        .expect(row(1), row(2))
        .expectProgress(
            progress -> {
              assertThat(progress.sources())
                  .extracting(SourceProgress::numInputRows)
                  .containsExactly(2L, 0L);
              assertThat(states(progress.sequences()[0])).containsExactly("active", "waiting");
            })
        .runBatch()
        .expect(row(3))
        .runBatch()
        .expect(row(4))
        .expectProgress(
            progress -> {
              assertThat(progress.sources())
                  .extracting(SourceProgress::numInputRows)
                  .containsExactly(0L, 1L);
              assertThat(states(progress.sequences()[0])).containsExactly("drained", "active");
              assertThat(progress.sequences()[0].children())
                  .extracting(SequenceProgress.Child::rows)
                  .containsExactly(3L, 1L);
            })
        .expectNoBatch();
  }

  @Test
  void aRestartDoesNotMoveAChildsEnd() {
    history.maxRowsPerBatch(1);
    harness(both)
        .add(history, row(1), row(2))
        .add(live, row(9))
        .runBatch()
        .expect(row(1))
        .add(history, row(3))
        .restart()
        .runAll()
        .expectInOrder(row(2), row(9));
  }

  @Test
  void aBatchWithNoRowsDoesNotDrainAChild() {
    history.maxRowsPerBatch(1);
    harness(history.filter("id > 2").followedBy(live))
        .add(history, row(1), row(2), row(3))
        .add(live, row(4))
        .runBatch()
        .expect()
        .runAll()
        .expectInOrder(row(3), row(4));
  }

  @Test
  void anEmptyChildIsPassedOver() {
    harness(both).add(live, row(1)).runAll().expect(row(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void stateCarriesAcrossTheSeamWhereverItRestarts(int batchesBeforeRestart) {
    history.maxRowsPerBatch(1).addData(row(1), row(2));
    live.maxRowsPerBatch(1).addData(row(2), row(3), row(1));
    Harness harness = harness(both.dropDuplicates("id"));
    for (int batch = 0; batch < batchesBeforeRestart; batch++) {
      harness.runBatch();
    }
    harness.restart().runAll().expectInOrder(row(1), row(2), row(3));
  }

  @Test
  void theFinalChildIsDrainedTooUnderAvailableNow() {
    history.maxRowsPerBatch(1).addData(row(1), row(2));
    live.maxRowsPerBatch(1).addData(row(3), row(4));
    both.writeStream()
        .format("memory")
        .queryName("all")
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
    assertThat(segue.table("all")).containsExactly(row(1), row(2), row(3), row(4));
  }

  @Test
  void earlierChildrenDrainBackToBackWhateverTheTrigger() {
    history.maxRowsPerBatch(1).addData(row(1), row(2), row(3));
    both.writeStream()
        .format("memory")
        .queryName("all")
        .trigger(Trigger.processingTime("1 hour"))
        .start();
    await().untilAsserted(() -> assertThat(segue.table("all").count()).isEqualTo(3));
  }

  @Test
  void aDrainedChildsFilesMayBeDeleted() throws IOException {
    String file = write("archive/1.json", "{\"id\": 1}");
    Harness harness =
        harness(segue.readStream().json(path("archive")).followedBy(live))
            .runAll()
            .expect(row(1))
            .stop();
    Files.delete(Path.of(file));
    Files.delete(folder.resolve("archive"));
    harness.add(live, row(2)).runAll().expect(row(2));
  }

  @Test
  void childrenMatchByNameAndNumbersWiden() {
    MemoryStream narrow = stream("id int, name string");
    MemoryStream wide = stream("NAME string, id bigint");
    assertThat(narrow.followedBy(wide).schema().toDDL()).isEqualTo("id bigint, name string");
    harness(narrow.followedBy(wide))
        .add(narrow, row(1, "a"))
        .add(wide, row("b", 1L << 40))
        .runAll()
        .expect(row(1, "a"), row(1L << 40, "b"));
  }

  @Test
  void anyOtherDifferenceNamesTheChildAndTheColumn() {
    harness(history.followedBy(stream("id string").name("live"))).expectFailure("live", "id");
    MemoryStream more = stream("id int, page string");
    harness(history.followedBy(more.name("live"))).expectFailure("page", "allowMissingColumns");
    harness(history.followedBy(more).allowMissingColumns())
        .add(history, row(1))
        .add(more, row(2, "home"))
        .runAll()
        .expect(row(1, null), row(2, "home"));
  }

  @Test
  void aChildMayBeAUnionAndNestedSequencesFlatten() {
    MemoryStream other = stream("id int");
    MemoryStream last = stream("id int");
    harness(history.union(other).followedBy(live.followedBy(last)))
        .add(history, row(1))
        .add(other, row(2))
        .add(live, row(3))
        .add(last, row(4))
        .runBatch()
        .expect(row(1), row(2))
        .runBatch()
        .expect(row(3))
        .runBatch()
        .expect(row(4))
        .expectStatus(
            status ->
                assertThat(states(status.sequences()[0]))
                    .containsExactly("drained", "drained", "active"));
  }

  @Test
  void aUnionHoldsSequencesWithTheirOwnIndexes() {
    MemoryStream slow = stream("id int").maxRowsPerBatch(1);
    MemoryStream later = stream("id int");
    harness(both.union(slow.followedBy(later)))
        .add(history, row(1))
        .add(live, row(2))
        .add(slow, row(10), row(11))
        .add(later, row(12))
        .runBatch()
        .expect(row(1), row(10))
        .expectStatus(
            status ->
                assertThat(status.sequences())
                    .extracting(SequenceProgress::activeChildIndex)
                    .containsExactly(1, 0))
        .restart()
        .runBatch()
        .expect(row(2), row(11))
        .runBatch()
        .expect(row(12));
  }

  @Test
  void statefulStepsInsideAChildAreRefused() {
    harness(history.dropDuplicates("id").followedBy(live))
        .expectFailure("dropDuplicates", "after the sequence");
  }

  @Test
  void aWatermarkThatEndsEveryChildStandsAfterTheSequence() {
    MemoryStream old = stream("id int, ts timestamp");
    MemoryStream fresh = stream("id int, ts timestamp");
    harness(old.withWatermark("ts", "1 minute").followedBy(fresh)).expectFailure("watermark");
    harness(
            old.withWatermark("ts", "1 minute")
                .followedBy(fresh.withWatermark("ts", "1 minute"))
                .dropDuplicatesWithinWatermark("id"))
        .add(old, row(1, at(0)))
        .add(fresh, row(1, at(0)), row(2, at(1)))
        .runAll()
        .expect(row(1, at(0)), row(2, at(1)));
  }

  @Test
  void aWaitingChildIsCheckedBeforeTheFirstBatch() {
    history.addData(row(1));
    harness(history.followedBy(segue.readStream().json(path("misspelt"))))
        .expectFailure("misspelt")
        .expect();
  }

  @Test
  void anExportSurvivesARestartAndBindsInALaterChild() {
    history.maxRowsPerBatch(1);
    harness(history.export("cut", max("id")).followedBy(live.filter(col("id").gt(variable("cut")))))
        .add(history, row(5), row(2))
        .add(live, row(4), row(5), row(6))
        .runBatch()
        .restart()
        .runBatch()
        .restart()
        .runBatch()
        .expect(row(5), row(2), row(6))
        .expectStatus(status -> assertThat(status.variables()).containsEntry("cut", 5));
  }

  @Test
  void aChildMayBeAppendedAndADrainedOneRemoved() {
    MemoryStream next = stream("id int");
    harness(both.dropDuplicates("id"))
        .add(history, row(1))
        .add(live, row(2))
        .runAll()
        .expect(row(1), row(2))
        .add(live, row(3))
        .add(next, row(1), row(4))
        .restart(live.name("live").followedBy(next.name("next")).dropDuplicates("id"))
        .runAll()
        .expectInOrder(row(3), row(4))
        .restart(next.name("next").dropDuplicates("id"))
        .add(next, row(3), row(5))
        .runAll()
        .expect(row(5));
  }

  @Test
  void aChildWhosePathIsAnExportMustDeclareOrInheritItsColumns() {
    write("day-2/1.json", "{\"id\": 7}");
    Dataset<Row> first =
        history.addData(row(2)).export("next", concat(lit(path("day-")), max("id").cast("string")));

    harness(first.followedBy(segue.readStream().parquet("$next").name("later")))
        .expectFailure("parquet `later`: `path` waits for an export", "`schema`")
        .restart(first.followedBy(segue.readStream().json("$next")))
        .runAll()
        .expectInOrder(row(2), row(7));
  }

  @Test
  void otherChangesAreRefusedAndLeaveTheCheckpointAlone() {
    history.maxRowsPerBatch(1);
    harness(both)
        .add(history, row(1), row(2))
        .add(live, row(3))
        .runBatch()
        .expect(row(1))
        .restart(live.name("live").followedBy(history.name("history")))
        .expectFailure("history", "live")
        .restart(stream("id int").name("older").followedBy(both))
        .expectFailure("older")
        .restart(history.name("archive").followedBy(live.name("live")))
        .expectFailure("history")
        .restart(both.dropDuplicates("id"))
        .expectFailure("dropDuplicates")
        .restart(both)
        .runAll()
        .expect(row(2), row(3));
  }

  private static List<String> states(SequenceProgress sequence) {
    return Stream.of(sequence.children()).map(SequenceProgress.Child::state).toList();
  }
}
