package dev.segue.integration.api;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;

import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.Latest;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Edits of a query between runs, and what they do to its state. */
class EditsTest {
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  private final Session segue = Session.builder().threads(2).build();
  private final MemoryStream events =
      MemoryStream.create(segue, "id int, k string, ts timestamp, v int, w decimal(5,0)");

  @BeforeEach
  void nameTheStreams() {
    events.createOrReplaceTempView("events");
  }

  @AfterEach
  void closeSession() {
    segue.close();
  }

  static Stream<String> stepsThatStoreRows() {
    return Stream.of(
        "select a.* from timed a join timed b on a.id = b.id - 10 and b.ts between a.ts and a.ts + interval 1 day",
        "select b.* from timed a asof join timed b on a.id = b.id and a.ts >= b.ts",
        "select *, row_number() over (order by ts) as n from timed",
        "select * from timed qualify row_number() over (partition by ts order by id desc) <= 5");
  }

  @ParameterizedTest
  @MethodSource("stepsThatStoreRows")
  void aColumnMayBeLeftOutAndUsedAgain(String step) {
    try (Harness harness = harness(through(step, "*", "k, v"))) {
      harness
          .add(events, event(1, "a", 10))
          .runAll()
          .restart(through(step, "*", "k, 0 as v"))
          .add(events, event(2, "b", 20))
          .runAll()
          .restart(through(step, "*", "k, v"));
      release(harness).expect(row(1, "a", 10), row(2, "b", 20));
    }
  }

  @ParameterizedTest
  @MethodSource("stepsThatStoreRows")
  void aColumnMayLeaveTheStreamButNotComeBack(String step) {
    try (Harness harness = harness(through(step, "*", "k, v"))) {
      harness
          .add(events, event(1, "a", 10))
          .runAll()
          .restart(through(step, "v, ts, id", "'' as k, v"))
          .add(events, event(2, "b", 20))
          .runAll()
          .restart(through(step, "*", "k, v"))
          .expectFailure("now needs the column")
          .restart(through(step, "*", "'' as k, v"));
      release(harness).expect(row(1, "", 10), row(2, "", 20));
    }
  }

  @Test
  void anAggregateOverChangesMayLoseAndGainCalls() {
    try (Harness harness =
        harness(overChanges("min(v), sum(v), count(distinct v), avg(w), max(v), count(*)"))) {
      harness
          .add(events, event(1, "a", 10), event(2, "a", 20), event(3, "b", 30))
          .runAll()
          .expect(
              row("a", 10, 30L, 2L, new BigDecimal("15.0000"), 20, 2L),
              row("b", 30, 30L, 1L, new BigDecimal("30.0000"), 30, 1L))
          .restart(overChanges("count(*), max(v), count(distinct v), sum(v)"))
          .add(events, event(2, "a", 5))
          .runAll()
          .expect(row("a", 2L, 10, 2L, 15L))
          .restart(overChanges("min(w), max(v), sum(w)"))
          .add(events, event(1, "a", 7), event(3, "c", 30))
          .runAll()
          .expect(
              row("a", null, 7, null),
              row("b", null, null, null).asDelete(),
              row("c", BigDecimal.valueOf(30), 30, BigDecimal.valueOf(30)))
          // The group empties, and then opens anew with nothing left of its old rows.
          .add(events, event(1, "c", 40), event(2, "c", 50))
          .runAll()
          .expect(
              row("a", null, null, null).asDelete(),
              row("c", BigDecimal.valueOf(30), 50, BigDecimal.valueOf(120)))
          .restart()
          .add(events, event(4, "a", 60))
          .runAll()
          .expect(row("a", BigDecimal.valueOf(60), 60, BigDecimal.valueOf(60)));
    }
  }

  @Test
  void anAddedTallyKeepsNothingOfTheRowsBeforeIt() {
    try (Harness harness = harness(overChanges("sum(v)"))) {
      harness
          .add(events, event(1, "a", 10))
          .runAll()
          .expect(row("a", 10L))
          .restart(overChanges("sum(v), count(distinct v)"))
          .add(events, event(1, "b", 10))
          .runAll()
          .expect(row("a", null, null).asDelete(), row("b", 10L, 1L))
          .add(events, event(2, "a", 10))
          .runAll()
          .expect(row("a", 10L, 1L));
    }
  }

  @Test
  void aRowCannotBeTakenBackInAnotherType() {
    try (Harness harness = harness(overChanges("count(v)"))) {
      harness
          .add(events, event(1, "a", 10))
          .runAll()
          .restart(
              events
                  .withColumn("v", Functions.expr("cast(v as string)"))
                  .latest(Latest.by("id"))
                  .groupBy("k")
                  .agg(Functions.count("v")))
          .expectFailure("string");
    }
  }

  private Dataset<Row> through(String step, String before, String after) {
    return segue.sql(
        "with timed as (select "
            + before
            + " from events watermark ts delay of interval 1 hour) select id, "
            + after
            + " from ("
            + step
            + ") where id < 10");
  }

  /** Adds the join's matches, and moves the watermark past the first rows. */
  private Harness release(Harness harness) {
    return harness
        .add(
            events,
            event(11, "x", 0),
            event(12, "x", 0),
            row(99, "x", START.plusSeconds(9000), 0, null))
        .runAll();
  }

  private Dataset<Row> overChanges(String calls) {
    events.latest(Latest.by("id")).createOrReplaceTempView("newest");
    return segue.sql("select k, " + calls + " from newest group by k");
  }

  private static Row event(int id, String k, int v) {
    return row(id, k, START.plusSeconds(id), v, BigDecimal.valueOf(v));
  }
}
