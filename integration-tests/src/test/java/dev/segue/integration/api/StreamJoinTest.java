package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.window;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamJoinTest extends SessionTestBase {
  private static final String WITHIN = "paid between ts and ts + interval 10 minutes";

  private final MemoryStream orders = stream("id int, ts timestamp, amount int");
  private final MemoryStream payments = stream("id int, paid timestamp, amount int");
  private final Dataset<Row> o = orders.withWatermark("ts", "0 seconds").alias("o");
  private final Dataset<Row> p = payments.withWatermark("paid", "0 seconds").alias("p");

  @Test
  void anAliasQualifiesColumnsInTheConditionAndInLaterSteps() {
    Dataset<Row> joined = o.join(p, expr("o.id = p.id and p." + WITHIN), "left_outer");
    assertThat(joined.columns())
        .containsExactly("o.id", "ts", "o.amount", "p.id", "paid", "p.amount");
    assertThat(joined.select("o.*", "p.paid").columns())
        .containsExactly("id", "ts", "amount", "paid");
    assertThat(joined.drop(col("p.id"), col("p.paid"), p.col("amount")).columns())
        .containsExactly("id", "ts", "amount");
    assertThatThrownBy(joined.select("id")::schema).hasMessageContaining("Write `o.id` or `p.id`");
    assertThatThrownBy(joined.select("p.amuont")::schema)
        .hasMessageContaining("Did you mean `amount`");
    harness(
            joined
                .filter("o.amount > 1")
                .select(col("o.id"), o.col("amount").minus(p.col("amount")).as("owed")))
        .add(orders, row(1, at(0), 30), row(2, at(1), 20), row(3, at(1), 1))
        .add(payments, row(1, at(5), 25))
        .runAll()
        .expect(row(1, 5))
        .restart()
        .add(orders, row(4, at(20), 9))
        .add(payments, row(5, at(20), 9))
        .runAll()
        .expect(row(2, null))
        .close();
  }

  @Test
  void aliasesLastThroughASecondJoinATableAndAnAggregate() {
    Dataset<Row> names =
        segue
            .read()
            .schema("id int, name string")
            .csv(write("names.csv", "id,name", "1,one"))
            .as("n");
    harness(
            o.join(p, expr("o.id = p.id and " + WITHIN))
                .join(names, expr("n.id = p.id"))
                .groupBy(col("o.id"), col("n.name"))
                .agg(expr("sum(p.amount) as total"))
                .select("id", "name", "total"))
        .outputMode(OutputMode.UPDATE)
        .add(orders, row(1, at(0), 30))
        .add(payments, row(1, at(1), 10), row(1, at(2), 15))
        .runAll()
        .expect(row(1, "one", 25L))
        .close();
  }

  @Test
  void aRowThatCanNeverMatchLeavesAnOuterJoinAtOnce() {
    harness(join(WITHIN + " and o.amount > 5", "left"))
        .add(orders, row(1, null, 30), row(2, at(0), 5), row(3, at(0), 6), row(null, at(0), 6))
        .add(payments, row(1, null, 1))
        .runBatch()
        .expect(row(1, null), row(2, null))
        .expectProgress(
            progress -> assertThat(progress.stateOperators()[0].numRowsTotal()).isEqualTo(2))
        .close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "paid >= ts and paid - ts <= interval 10 minutes",
        "ts + interval 600 seconds >= paid and ts <= paid",
        "ts between paid - interval 10 minutes and paid",
        "abs(paid - ts - interval 5 minutes) <= interval 5 minutes",
        "paid between ts and ts + o.amount * interval 1 minute"
      })
  void aBoundIsFoundHoweverItIsWrittenAndOutlivesItsEndByAMillisecond(String condition) {
    Instant after = at(10).plusMillis(1);
    harness(join(condition, "left"))
        .add(orders, row(1, at(0), 10), row(2, at(0), 10), row(9, at(10), 10))
        .add(payments, row(1, at(10), 1), row(2, at(0).minusMillis(1), 1))
        .runAll()
        .expect(row(1, at(10)))
        .add(orders, row(9, after, 10))
        .add(payments, row(2, after, 1))
        .runAll()
        .expect(row(2, null))
        .close();
  }

  @Test
  void aWindowsStartAndEndBoundBothSides() {
    Dataset<Row> totals =
        p.groupBy(window(col("paid"), "10 minutes"), col("id")).agg(expr("sum(amount) as total"));
    harness(
            o.join(totals, List.of("id"), expr("ts >= window.start and ts < window.end"), "full")
                .select("id", "amount", "total"))
        .add(orders, row(1, at(1), 1), row(1, at(10), 2))
        .add(payments, row(1, at(9), 5), row(1, at(0), 6), row(2, at(3), 7))
        .runAll()
        .expect()
        .add(orders, row(9, at(21), 0))
        .add(payments, row(9, at(21), 0))
        .runAll()
        .expect(row(1, 1, 11L), row(1, 2, null), row(2, null, 7L))
        .close();
  }

  @Test
  void aWindowAfterTheJoinWaitsForRowsThatAColumnKeeps() {
    Dataset<Row> counts =
        o.join(
                p,
                List.of("id"),
                expr("paid between ts and ts + o.amount * interval 1 minute"),
                "left")
            .groupBy(window(col("ts"), "10 minutes"))
            .agg(expr("count(*) as n"))
            .selectExpr("window.start", "n");
    harness(counts)
        .add(orders, row(1, at(1), 1), row(2, at(2), 100), row(3, at(50), 1))
        .add(payments, row(9, at(50), 0))
        .runAll()
        .expect()
        .restart()
        .add(orders, row(4, at(200), 1))
        .add(payments, row(2, at(90), 0), row(9, at(200), 0))
        .runAll()
        .expect(row(at(0), 2L), row(at(50), 1L))
        .close();
  }

  @ParameterizedTest
  @CsvSource({"inner, 60000", "semi, 60000", "anti, 0"})
  void aHotKeyIsSearchedByTime(String how, int expected) {
    // Comparing every pair would take billions of steps, and pairs that fail the division stop the
    // query.
    String bound = how.equals("inner") ? "interval 0 seconds" : "interval 1 day";
    Row[] rows =
        IntStream.range(0, 60_000)
            .mapToObj(second -> row(1, NOON.plusSeconds(second), second))
            .toArray(Row[]::new);
    String guard = how.equals("inner") ? " and 1 / if(o.amount = p.amount, 1, 0) = 1" : "";
    try (Harness harness =
        harness(
            o.join(p, List.of("id"), expr("paid between ts and ts + " + bound + guard), how)
                .select("id"))) {
      assertThat(harness.add(orders, rows).runBatch().add(payments, rows).runBatch().output())
          .hasSize(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"inner, 3", "inner, 40000", "semi, 3", "right, 3"})
  void rowsThatExpireInTheirOwnBatchStillMatch(String how, int ids) {
    // A window's rows leave an aggregate in the batch whose watermark also evicts them from a join.
    Dataset<Row> ordered =
        o.groupBy(window(col("ts"), "1 minute"), col("amount")).agg(expr("count(*) as n"));
    Dataset<Row> paid =
        p.groupBy(window(col("paid"), "1 minute"), col("id")).agg(expr("max(amount) as most"));
    Row[] payers =
        IntStream.range(0, ids)
            .mapToObj(id -> row(id, at(0), id == 1 ? 20 : 0))
            .toArray(Row[]::new);
    try (Harness harness =
        harness(
            ordered.join(paid, List.of("window"), expr("amount <= most"), how).select("amount"))) {
      List<Row> output =
          harness
              .add(
                  orders,
                  row(1, at(0), 10),
                  row(2, at(0), 20),
                  row(3, at(0), 30),
                  row(4, at(1), 5),
                  row(5, at(9), 0))
              .add(payments, payers)
              .add(payments, row(0, at(9), 0))
              .runAll()
              .output();
      assertThat(output).hasSize(how.equals("right") ? ids + 1 : 2).contains(row(10), row(20));
    }
  }

  @Test
  void aPairThatTheConditionFailsOnIsARejectAndNoMatch() throws IOException {
    harness(join(WITHIN + " and o.amount / p.amount > 1", "inner"))
        .option("rejects", path("rejects"))
        .add(orders, row(1, at(0), 30))
        .add(payments, row(1, at(1), 0), row(1, at(2), 10))
        .runAll()
        .expect(row(1, at(2)))
        .close();
    assertThat(collect(segue.readStream().schema("reason string").json(path("rejects"))))
        .containsExactly(row("failed"));
  }

  @Test
  void aJobMayComeToNeedFewerColumnsButNotMoreOrAnotherBound() {
    Dataset<Row> joined = o.join(p, List.of("id"), expr(WITHIN), "inner");
    try (Harness harness = harness(joined.select("id", "o.amount"))) {
      harness
          .add(orders, row(1, at(0), 30))
          .runAll()
          .restart(joined.selectExpr("id", "0 as amount"))
          .add(payments, row(1, at(1), 7))
          .runAll()
          .expect(row(1, 0));
      harness
          .restart(joined.select("id", "p.amount"))
          .expectFailure("the right side: the job now needs the column `amount`");
      Dataset<Row> longer = o.join(p, List.of("id"), expr(WITHIN.replace("10", "11")), "inner");
      harness.restart(longer.select("id", "o.amount")).expectFailure("this step has changed");
    }
  }

  @Test
  void aJoinThatCouldNeverEmitIsRefusedWithTheWayOut() {
    assertThatThrownBy(join("paid >= ts", "left")::schema)
        .hasMessageContainingAll("left side", "`paid between ts and ts + interval 1 hour`");
    assertThatThrownBy(join("paid <= ts", "full")::schema).hasMessageContaining("right side");
    assertThatThrownBy(o.join(payments.drop("amount"), List.of("id"), expr(WITHIN), "anti")::schema)
        .hasMessageContaining("put a `watermark` on the right side");
    assertThatThrownBy(orders.join(payments, "id")::schema)
        .hasMessageContainingAll("`amount`", "`alias`");
  }

  private Dataset<Row> join(String condition, String how) {
    return o.join(p, List.of("id"), expr(condition), how).select("id", "paid");
  }
}
