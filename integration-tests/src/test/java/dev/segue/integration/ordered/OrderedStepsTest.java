package dev.segue.integration.ordered;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.count;
import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.sum;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Top;
import dev.segue.api.Watermark;
import dev.segue.api.Window;
import dev.segue.api.WindowSpec;
import dev.segue.testkit.MemoryStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When rows leave {@code over}, {@code asOfJoin} and {@code top}, and what those refuse. */
class OrderedStepsTest {
  private final Session segue = Session.builder().threads(2).build();
  private final MemoryStream events =
      MemoryStream.create(segue, "k string, ts timestamp, v bigint");
  private final MemoryStream rates =
      MemoryStream.create(segue, "k string, since timestamp, rate int");
  private final Dataset<Row> timed = events.withWatermark("ts", "0 seconds");

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void aRangeOverWholeSecondsWaitsForTheEndOfEachSecond() {
    WindowSpec window =
        Window.partitionBy("k")
            .orderBy(col("ts").cast("long"))
            .rangeBetween(-2, Window.currentRow());
    harness(timed.select(col("v"), sum("v").over(window)))
        .add(events, row("a", at(1.9), 1), row("a", at(3.1), 10), row("a", at(3.2), 100))
        .runAll()
        .expect(row(1, 1))
        .add(events, row("a", at(3.9), 1000), row("a", at(4), 10_000), row("b", at(9), 0))
        .runAll()
        .expect(row(10, 1111), row(100, 1111), row(1000, 1111), row(10_000, 11_110));
  }

  @Test
  void aWindowMayReadAnEarlierEntryOfItsStep() {
    Map<String, Column> columns = new LinkedHashMap<>();
    columns.put("gap", expr("v - lag(v) over (order by ts)"));
    columns.put("twice", expr("gap * 2"));
    columns.put("widest", expr("max(twice) over (order by ts)"));
    harness(timed.withColumns(columns).drop("k", "ts"))
        .add(events, row("a", at(1), 1), row("a", at(2), 6), row("a", at(3), 7))
        .runAll()
        .expect(row(1, null, null, null), row(6, 5, 10, 10), row(7, 1, 2, 10));
  }

  @Test
  void theWindowsOfAnAggregateHaveAnOrder() {
    Dataset<Row> counts = timed.groupBy(expr("window(ts, '10 seconds')")).agg(count("*").as("n"));
    harness(counts.selectExpr("n", "lag(n) over (order by window.end)"))
        .add(
            events,
            row("a", at(1), 0),
            row("a", at(11), 0),
            row("a", at(12), 0),
            row("a", at(30), 0))
        .runAll()
        .expect(row(1, null), row(2, 1));
  }

  @Test
  void aRowThatFailsIsSetAside() {
    harness(
            timed.selectExpr(
                "v",
                "sum(v div (v - 2)) over (order by ts)",
                "sum(v) over (order by ts rows 1 preceding)"))
        .option("rejects", folder)
        .add(
            events,
            row("a", at(1), 3),
            row("a", at(2), 2),
            row("a", at(3), Long.MAX_VALUE),
            row("a", at(4), -5),
            row("a", at(5), 4))
        .runAll()
        .expect(row(3, 3, 3), row(-5, 4, Long.MAX_VALUE - 5), row(4, 6, -1));
    harness(segue.readStream().schema("reason string").json(folder.toString()))
        .runAll()
        .expect(row("failed"), row("failed"));
  }

  @Test
  void aColumnThatWasNotStoredCannotBeReadLater() {
    Dataset<Row> numbered = timed.withColumn("n", expr("row_number() over (order by ts)"));
    harness(numbered.select("n"))
        .add(events, row("a", at(1), 3))
        .runBatch()
        .restart(numbered.select("n", "v"))
        .expectFailure("over: the job now needs the column `v`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sum(v) over (partition by k)                                           | must start with the event time
      sum(v) over (order by ts rows between 2 preceding and 1 preceding)     | must end at the current row
      sum(v) over (order by ts range 5 preceding)                            | such as `interval 1 hour`
      sum(v) over (order by ts range 5 preceding)                            | a length of time
      sum(v) over (order by ts, k range interval 1 hour preceding)           | the event time alone
      sum(v) over (order by ts rows -1 preceding)                            | negative
      lead(v) over (order by ts)                                             | looks at later rows
      lag(v, -1) over (order by ts)                                          | 0 or more
      row_number()                                                           | needs a window
      sum(lag(v) over (order by ts)) over (order by ts)                      | not inside another
      """)
  void whatAStreamCannotComputeIsRefused(String column, String reason) {
    expectRefusal(timed.selectExpr(column), reason);
  }

  @Test
  void aStepThatCouldNeverEmitIsRefused() {
    expectRefusal(
        events.selectExpr("sum(v) over (order by ts)"), "could never emit", "Put a `watermark`");
    expectRefusal(
        timed.asOfJoin(rates, "k"), "could never emit", "the stream in `with` has no event time");
  }

  @Test
  void aQuietOtherSideHoldsRowsUntilItIsIdle() {
    Dataset<Row> versions =
        rates
            .name("rates")
            .withWatermark("since", Watermark.delay("0 seconds").idleAfter("1 minute"));
    harness(timed.asOfJoin(versions, "k").select("v", "rate"))
        .setClock(at(100))
        .add(rates, row("a", at(1), 7))
        .add(events, row("a", at(50), 1))
        .runAll()
        .expect()
        .expectProgress(
            progress ->
                assertThat(progress.watermarkHeldBy())
                    .hasValueSatisfying(holder -> assertThat(holder).contains("rates")))
        .advanceClock(Duration.ofMinutes(2))
        .runAll()
        .expect(row(1, 7));
  }

  @Test
  void aLateVersionHoldsForTheRowsToComeUnlessThereIsANewerOne() {
    harness(
            timed
                .asOfJoin(rates.withWatermark("since", "0 seconds"), "k", "left")
                .select("k", "rate"))
        .add(rates, row("a", at(1), 1), row("b", at(5), 2), row("c", at(10), 0))
        .add(events, row("a", at(10), 0), row("b", null, 0))
        .runAll()
        .expect(row("a", 1), row("b", null))
        .add(rates, row("a", at(3), 3), row("b", at(3), 4), row("c", at(20), 0))
        .add(events, row("a", at(20), 0), row("b", at(20), 0))
        .runBatch()
        .expectProgress(
            progress ->
                assertThat(progress.stateOperators()[0].numRowsDroppedByWatermark()).isEqualTo(2))
        .runAll()
        .expect(row("a", 3), row("b", 2));
  }

  @Test
  void aliasesSetTheSidesApart() {
    Dataset<Row> versions =
        rates
            .withWatermark("since", "0 seconds")
            .selectExpr("k", "since as ts", "rate as v")
            .alias("r");
    harness(
            timed
                .alias("o")
                .asOfJoin(versions, "k")
                .selectExpr("r.ts", "sum(o.v * r.v) over (partition by o.k order by o.ts)"))
        .add(rates, row("a", at(1), 2), row("a", at(3), 3), row("b", at(9), 0))
        .add(events, row("a", at(2), 10), row("a", at(4), 100))
        .runAll()
        .expect(row(at(1), 20), row(at(3), 320));
  }

  @Test
  void aChangeStreamIsJoinedByItsKey() {
    Dataset<Row> versions =
        rates.withWatermark("since", "0 seconds").step("latest", Map.of("keys", List.of("rate")));
    expectRefusal(timed.asOfJoin(versions, "k"), "the key of the change stream", "changelog");
  }

  @Test
  void aDeleteKeepsItsTimeThroughLaterSteps() {
    Dataset<Row> versions =
        rates
            .withWatermark("since", "0 seconds")
            .step("latest", Map.of("keys", List.of("k"), "deleteWhen", "rate = 0"))
            .filter("rate < 9")
            .selectExpr("since", "rate * 10 as tenfold", "k");
    harness(timed.asOfJoin(versions, "k", "left").select("v", "tenfold"))
        .add(
            rates,
            row("a", at(1), 1),
            row("a", at(3), 0),
            row("a", at(5), 2),
            row("a", at(7), 9),
            row("b", at(20), 1))
        .add(events, row("a", at(2), 2), row("a", at(4), 4), row("a", at(6), 6), row("a", at(8), 8))
        .runAll()
        .expect(row(2, 10), row(4, null), row(6, 20), row(8, null));
  }

  @Test
  void aWindowsRunningResultsAreRankedWhenItCloses() {
    Dataset<Row> totals =
        timed.groupBy(expr("window(ts, '10 seconds')"), col("k")).agg(sum("v").as("total"));
    harness(totals.top(Top.of(1).per("window").orderBy("total desc")).select("k", "total"))
        .outputMode(OutputMode.UPDATE)
        .add(events, row("a", at(1), 5), row("b", at(2), 3))
        .runAll()
        .expect()
        .add(events, row("a", at(3), -4), row("c", at(10), 1))
        .runAll()
        .expect(row("b", 3));
  }

  @Test
  void aCompleteResultIsRankedAnewInEachBatch() {
    Dataset<Row> counts = events.groupBy("k", "v").agg(count("*").as("n"));
    harness(counts.top(Top.of(1).per("k").orderBy("n desc").withTies().rank("place")))
        .outputMode(OutputMode.COMPLETE)
        .add(events, row("a", null, 1), row("a", null, 2), row("b", null, 1))
        .runAll()
        .expect(row("a", 1, 1, 1), row("a", 2, 1, 1), row("b", 1, 1, 1))
        .add(events, row("a", null, 2))
        .runAll()
        .expect(row("a", 2, 2, 1), row("b", 1, 1, 1));
  }

  @Test
  void theSizeOfAGroupCannotChangeFromBatchToBatch() {
    expectRefusal(
        events.top(Top.of(Functions.variable("batchId")).per("k")), "Use a constant or a param");
  }

  private static void expectRefusal(Dataset<Row> stream, String... texts) {
    assertThatThrownBy(stream::schema)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll(texts);
  }

  private static Instant at(double seconds) {
    return Instant.ofEpochMilli(Math.round(seconds * 1000));
  }
}
