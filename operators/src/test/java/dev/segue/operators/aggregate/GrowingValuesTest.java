package dev.segue.operators.aggregate;

import static dev.segue.operators.StepHarness.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.operators.StepHarness;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accumulators that grow with their rows are kept in chunks. */
class GrowingValuesTest {
  private static final StructType COLUMNS = TypeParser.parseSchema("ts timestamp, v bigint");
  private static final String LIST = "list: \"collect_list(v) = sequence(0, max(v))\"";
  private static final String SET = "set: \"sum(distinct v % 700)\"";
  private static final String COUNT = "n: \"count(distinct v % 9000)\"";
  private static final int ROWS_A_BATCH = 100;

  @ParameterizedTest
  @ValueSource(strings = {"window(ts, '1 day')", "session_window(ts, '1 hour')"})
  void tenTimesTheRowsWriteAboutTenTimesTheBytes(String window) {
    StepHarness few = feed(start(window, LIST, SET, COUNT), 0, 20);
    StepHarness many = feed(start(window, LIST, SET, COUNT), 0, 200);

    assertThat(many.bytesPut()).isLessThan(15 * few.bytesPut());
    assertThat(many.watermark(100_000).batch().expectEntries(0).output())
        .singleElement()
        .asString()
        .endsWith(" true 244650 9000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"window(ts, '1 day')", "session_window(ts, '1 hour')"})
  void chunksFollowAChangeOfTheAggregates(String window) {
    StepHarness step =
        feed(start(window, SET, COUNT, LIST), 0, 30)
            .change(job(window, LIST, "added: count(*)", COUNT));

    assertThat(feed(step, 30, 35).watermark(100_000).batch().expectEntries(0).output())
        .singleElement()
        .asString()
        .endsWith(" true null 3500");
  }

  @Test
  void eachUpdateHasTheWholeListAndAClosedGroupLeavesNoChunk() {
    StepHarness step = start("window(ts, '1 day')", LIST).mode(OutputMode.UPDATE);
    for (int batch = 0; batch < 40; batch++) {
      feed(step, batch, batch + 1).expect("(0 86400) true");
    }
    feed(step.watermark(100_000), 40, 41).expect("(0 86400) true").expectEntries(0);
  }

  @Test
  void anUpdateOfAMedianWritesOnlyItsNewValues() {
    String median = "middle: median(v)";
    StepHarness few = feed(start("window(ts, '1 day')", median).mode(OutputMode.UPDATE), 0, 20);
    StepHarness many = feed(start("window(ts, '1 day')", median).mode(OutputMode.UPDATE), 0, 200);

    assertThat(many.bytesPut()).isLessThan(20 * few.bytesPut());
  }

  @Test
  void sessionsInChunksMergeInOrderOfTime() {
    start("session_window(ts, '5s')", LIST)
        .mode(OutputMode.COMPLETE)
        .batch(rows(20, 1002, 2000), rows(10, 1, 1001))
        .expect("(10 15) false", "(20 25) false")
        .batch(rows(15, 1001, 1002), rows(5, 0, 1))
        .expect("(5 25) true");
  }

  private static StepHarness feed(StepHarness step, int firstBatch, int endBatch) {
    for (int batch = firstBatch; batch < endBatch; batch++) {
      step.batch(rows(batch, batch * ROWS_A_BATCH, (batch + 1) * ROWS_A_BATCH));
    }
    return step;
  }

  private static Batch rows(int second, long from, long to) {
    return Batch.of(
        COLUMNS,
        LongStream.range(from, to)
            .mapToObj(value -> List.of(Instant.ofEpochSecond(second), value))
            .toList());
  }

  private static StepHarness start(String window, String... columns) {
    return step(new AggregateStep(), COLUMNS.toDdl(), job(window, columns))
        .eventTime("ts", Duration.ZERO);
  }

  private static String job(String window, String... columns) {
    return "{groupBy: [\"" + window + "\"], compute: {" + String.join(", ", columns) + "}}";
  }
}
