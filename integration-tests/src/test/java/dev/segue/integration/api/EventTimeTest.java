package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.window;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Watermark;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTimeTest extends SessionTestBase {
  private final MemoryStream history = stream("id int, ts timestamp");
  private final MemoryStream live = stream("id int, ts timestamp");

  @Test
  void deduplicationKeepsTheFirstRowInReadOrder() {
    harness(live.dropDuplicates("id"))
        .add(live, row(1, at(3)), row(2, at(2)), row(1, at(1)), row(null, at(4)), row(null, at(5)))
        .runBatch()
        .expect(row(1, at(3)), row(2, at(2)), row(null, at(4)))
        .restart()
        .add(live, row(2, at(9)), row(3, at(9)))
        .runBatch()
        .expect(row(3, at(9)));
  }

  @Test
  void aKeyIsForgottenOnceTheWatermarkPassesItsDelay() {
    harness(live.withWatermark("ts", "10 minutes").dropDuplicatesWithinWatermark("id"))
        .add(live, row(1, at(0)))
        .runAll()
        .add(live, row(1, at(5)), row(2, at(21)))
        .runAll()
        .expect(row(1, at(0)), row(2, at(21)))
        .expectStatus(status -> assertThat(status.stateRows()).isEqualTo(1))
        .add(live, row(1, at(22)), row(3, at(11)))
        .runBatch()
        .expect(row(1, at(22)))
        .expectProgress(
            progress ->
                assertThat(progress.stateOperators()[0].numRowsDroppedByWatermark()).isEqualTo(1));
  }

  @Test
  void aRowBeyondMaxAheadIsKeptButMovesNothing() {
    harness(
            live.withWatermark("ts", Watermark.delay("0s").maxAhead("5m"))
                .dropDuplicatesWithinWatermark("id"))
        .setClock(at(0))
        .add(live, row(1, at(0)), row(2, at(6)))
        .runAll()
        .expect(row(1, at(0)), row(2, at(6)))
        .expectStatus(status -> assertThat(status.watermark()).contains(at(0)))
        .advanceClock(Duration.ofMinutes(2))
        .add(live, row(3, at(6)))
        .runAll()
        .expectStatus(status -> assertThat(status.watermark()).contains(at(6)));
  }

  @Test
  void backfillDelayHoldsUntilTheFinalChildHasCaughtUp() {
    history.maxRowsPerBatch(1);
    harness(
            history
                .followedBy(live)
                .withWatermark("ts", Watermark.delay("1m").backfillDelay("1h"))
                .dropDuplicatesWithinWatermark("id"))
        .add(history, row(1, at(50)), row(2, at(51)), row(3, at(52)), row(4, at(0)))
        .add(live, row(5, at(53)))
        .runBatch()
        .runBatch()
        .restart()
        .runBatch()
        .runBatch()
        .expect(row(1, at(50)), row(2, at(51)), row(3, at(52)), row(4, at(0)))
        .expectStatus(status -> assertThat(status.watermark()).contains(at(-8)))
        .runAll()
        .add(live, row(6, at(54)))
        .runAll()
        .expectStatus(status -> assertThat(status.watermark()).contains(at(53)));
  }

  @Test
  void idleAfterClosesAQuietStreamsLastWindow() {
    harness(
            live.withWatermark("ts", Watermark.delay("1m").idleAfter("5m"))
                .groupBy(window(col("ts"), "2 minutes"))
                .count()
                .select("window.start", "count"))
        .setClock(at(1))
        .add(live, row(1, at(0)), row(2, at(1)))
        .runAll()
        .expect()
        .advanceClock(Duration.ofMinutes(4))
        .runAll()
        .expect()
        .advanceClock(Duration.ofMinutes(10))
        .runAll()
        .expect(row(at(0), 2));
  }

  @Test
  void filesThatShareABoundaryTimeLoseNothingWithNoDelay() {
    for (int file = 0; file < 4; file++) {
      write("in/" + file + ".json", line(2 * file, at(file)), line(2 * file + 1, at(file + 1)));
    }
    write("in/4.json", line(8, at(4)));
    write("in/5.json", line(9, at(4)));
    assertThat(collect(files(2).withWatermark("ts", "0s").dropDuplicatesWithinWatermark("id")))
        .hasSize(10);
  }

  @Test
  void oneRowDated2099DoesNotMakeTheRestLate() {
    write("in/0.json", line(0, Instant.parse("2099-01-01T00:00:00Z")), line(1, at(0)));
    live.maxRowsPerBatch(1).addData(row(2, at(1)), row(3, at(2)), row(4, at(3)));
    assertThat(
            collect(
                files(1)
                    .followedBy(live)
                    .withWatermark("ts", "0s")
                    .dropDuplicatesWithinWatermark("id")))
        .hasSize(5);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void aBackfillGivesTheBatchAnswerInAnyOrder(long seed) {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>();
    Map<Instant, Long> expected = new HashMap<>();
    for (int id = 0; id < 100; id++) {
      int minute = random.nextInt(300);
      expected.merge(at(minute / 10 * 10), 1L, Long::sum);
      for (int copies = 1 + random.nextInt(3); copies > 0; copies--) {
        lines.add(line(id, at(minute).plusSeconds(random.nextInt(60))));
      }
    }
    scatter(lines, random);
    live.addData(row(-1, at(1000)));

    Harness harness = harness(counts(files(10 + random.nextInt(30))));
    for (int batch = 0; batch < 4; batch++) {
      harness.runBatch();
      if (random.nextBoolean()) {
        harness.restart(counts(files(10 + random.nextInt(30))));
      }
    }
    harness
        .runAll()
        .expect(
            expected.entrySet().stream()
                .map(window -> row(window.getKey(), window.getValue()))
                .toArray(Row[]::new));
  }

  /** Writes files that are shuffled throughout, or roughly in time order with a few rows astray. */
  private void scatter(List<String> lines, Random random) {
    if (random.nextBoolean()) {
      Collections.shuffle(lines, random);
    } else {
      lines.sort(Comparator.naturalOrder());
      for (int swap = 0; swap < 3; swap++) {
        Collections.swap(lines, random.nextInt(lines.size()), random.nextInt(lines.size()));
      }
    }
    for (int from = 0; from < lines.size(); ) {
      int to = Math.min(lines.size(), from + 1 + random.nextInt(50));
      write("in/" + from + ".json", lines.subList(from, to).toArray(String[]::new));
      from = to;
    }
  }

  private Dataset<Row> counts(Dataset<Row> files) {
    return files
        .followedBy(live)
        .withWatermark("ts", "1 minute")
        .dropDuplicatesWithinWatermark("id")
        .groupBy(window(col("ts"), "10 minutes"))
        .count()
        .select("window.start", "count");
  }

  private Dataset<Row> files(int rowsPerBatch) {
    return segue
        .readStream()
        .schema("id int, ts timestamp")
        .option("maxRowsPerTrigger", rowsPerBatch)
        .json(path("in"));
  }

  private static String line(int id, Instant time) {
    return "{\"ts\": \"" + time + "\", \"id\": " + id + "}";
  }
}
