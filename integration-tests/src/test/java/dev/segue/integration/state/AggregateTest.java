package dev.segue.integration.state;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.OutputMode;
import dev.segue.api.RelationalGroupedDataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.MemoryStream;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AggregateTest {
  private static final Instant ORIGIN = Instant.parse("2020-01-01T00:00:00Z");

  @AutoClose private final Session session = Session.builder().threads(2).build();
  private final MemoryStream events =
      MemoryStream.create(session, "ts timestamp, who string, amount int");
  private final Dataset<Row> timed = events.withWatermark("ts", "0 seconds");

  @Test
  void progressCountsALateRowOnce() {
    harness(spans(group(timed, "window(ts, '30 seconds', '10 seconds')").count(), "window"))
        .outputMode(OutputMode.UPDATE)
        .add(events, event(20, "a"))
        .runAll()
        .expect(row(0, 30, 1), row(10, 40, 1), row(20, 50, 1))
        .add(events, event(5, "a"))
        .runBatch()
        .expect(row(0, 30, 2))
        .expectProgress(
            progress ->
                assertThat(progress.stateOperators()[0].numRowsDroppedByWatermark()).isOne());
  }

  @Test
  void aDistinctCountWritesOnlyTheValuesThatAreNew() {
    Row[] many =
        IntStream.range(0, 1000).mapToObj(number -> event(0, "user " + number)).toArray(Row[]::new);
    harness(
            events.agg(
                Functions.expr("count(distinct who) + 1"),
                Functions.expr("count(distinct who) filter (where amount > 1)")))
        .outputMode(OutputMode.UPDATE)
        .add(events, many)
        .runBatch()
        .expect(row(1001, 0))
        .restart()
        .add(events, row(ORIGIN, "user 1", 2), row(ORIGIN, null, 2), event(0, "new"))
        .runBatch()
        .expect(row(1002, 1))
        .expectProgress(
            progress -> assertThat(progress.stateOperators()[0].numRowsUpdated()).isEqualTo(3));
  }

  @Test
  void aWindowMayBeSpeltAnewBetweenRunsButNotResized() {
    harness(group(timed, "window(ts, '1 minute')").count())
        .add(events, event(0, "a"))
        .runAll()
        .restart(group(timed, "window(TS, interval 60 seconds) as minute").count())
        .expectNoBatch()
        .restart(group(timed, "window(ts, '2 minutes')").count())
        .expectFailure("'1m'", "'2m'");
  }

  @Test
  void anAggregateAfterAnotherNeedsAppendMode() {
    harness(group(group(timed, "who").count(), "count").agg(Functions.expr("max(who)")))
        .outputMode(OutputMode.COMPLETE)
        .expectFailure("after another", "`outputMode: append`");
  }

  private static RelationalGroupedDataset group(Dataset<Row> rows, String... keys) {
    return rows.groupBy(Stream.of(keys).map(Functions::expr).toArray(Column[]::new));
  }

  /** Each window's start and end in seconds from the origin, and its count. */
  private static Dataset<Row> spans(Dataset<Row> counts, String window) {
    String since = " as bigint) - " + ORIGIN.getEpochSecond();
    return counts.selectExpr(
        "cast(" + window + ".start" + since, "cast(" + window + ".end" + since, "count");
  }

  private static Row event(int second, String who) {
    return row(ORIGIN.plusSeconds(second), who, 1);
  }
}
