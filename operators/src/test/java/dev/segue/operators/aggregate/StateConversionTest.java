package dev.segue.operators.aggregate;

import static dev.segue.operators.StepHarness.step;
import static dev.segue.spi.sink.OutputMode.APPEND;
import static dev.segue.spi.sink.OutputMode.COMPLETE;
import static dev.segue.spi.sink.OutputMode.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.operators.StepHarness;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.StatePlan;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateConversionTest {
  private static final String WINDOW = "window(ts, '10s')";
  private static final String SESSION = "session_window(ts, '5s')\", \"k";

  @Test
  void aggregatesMayBeRemovedRenamedAndMoved() {
    start(UPDATE, "k", "count(*)", "sum(v)", "max(v)")
        .batch("0, 'a', 1", "0, 'a', 7")
        .change("{groupBy: k, compute: {most: max(v), mean: sum(v) / count(*)}}")
        .batch("0, 'a', 4")
        .expect("a 7 4.0")
        .change(job("k", "sum(v)"))
        .batch("0, 'a', 1")
        .expect("a 13");
  }

  @Test
  void whateverUsesAnAddedAggregateIsNullForGroupsThatWereOpen() {
    start(COMPLETE, "k", "sum(v)")
        .batch("0, 'a', 1", "0, 'idle', 2")
        .change(job("k", "coalesce(max(v), -1)", "sum(v)", "sum(v) div count(*)", "sum(v) + 1"))
        .batch("0, 'a', 2", "0, 'b', 6")
        .expect("a null 3 null 4", "b 6 6 6 7", "idle null 2 null 3")
        .batch("0, 'b', 8")
        .expect("a null 3 null 4", "b 8 14 7 15", "idle null 2 null 3");
  }

  @Test
  void eachChangeHasItsOwnOpenGroups() {
    start(COMPLETE, "k", "sum(v)")
        .batch("0, 'a', 1")
        .change(job("k", "sum(v)", "count(*)"))
        .batch("0, 'b', 2")
        .change(job("k", "max(v)", "sum(v)", "count(*)"))
        .batch("0, 'a', 1", "0, 'b', 2", "0, 'c', 3")
        .expect("a null 2 null", "b null 4 2", "c 3 3 1");
  }

  @Test
  void anAggregateThatComesBackIsAddedAnew() {
    start(COMPLETE, "k", "sum(v)")
        .batch("0, 'a', 1")
        .change(job("k", "count(*)"))
        .batch("0, 'b', 1")
        .change(job("k", "count(*)", "sum(v)"))
        .batch("0, 'c', 1")
        .change(job("k", "count(*)"))
        .batch("0, 'c', 1")
        .change(job("k", "count(*)", "sum(v)"))
        .batch("0, 'c', 1", "0, 'd', 1")
        .expect("a null null", "b 1 null", "c 3 null", "d 1 1");
  }

  @Test
  void theOneGroupOfAnAggregateWithNoKeysStaysOpen() {
    step(new AggregateStep(), "v int", "compute: {total: sum(v)}")
        .mode(UPDATE)
        .batch("1")
        .change("compute: {total: sum(v), n: count(*)}")
        .batch()
        .expect("1 null")
        .batch("2")
        .expect("3 null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {WINDOW + " | 5 | (0 10)", "ts | 10 | 10"})
  void aConvertedGroupClosesWhenItWouldHave(String key, int second, String shown) {
    start(APPEND, key, "sum(v)", "count(distinct v)")
        .batch(second + ", 'a', 1")
        .change(job(key, "count(distinct k)", "count(distinct v)", "sum(v)"))
        .watermark(9)
        .batch()
        .expect()
        .expectEntries(2)
        .watermark(10)
        .batch()
        .expect(shown + " null 1 1")
        .expectEntries(0);
  }

  @Test
  void aSessionThatMergesWithAnOldOneHasNoAddedResult() {
    start(APPEND, SESSION, "count(distinct v)", "sum(v)")
        .batch("10, 'a', 1", "50, 'a', 1")
        .change(job(SESSION, "count(*)", "sum(v)"))
        .batch("0, 'a', 2", "30, 'a', 3")
        .watermark(14)
        .batch("5, 'a', 4")
        .expect()
        .watermark(60)
        .batch()
        .expect("(0 15) a null 7", "(30 35) a 1 3", "(50 55) a null 1");
  }

  @Test
  void sessionsInCompleteModeNeverClose() {
    start(COMPLETE, SESSION, "sum(v)")
        .batch("0, 'a', 1")
        .change(job(SESSION, "count(distinct v)", "sum(v)"))
        .watermark(60)
        .batch("20, 'b', 2")
        .expect("(0 5) a null 1", "(20 25) b 1 2");
  }

  @Test
  void distinctCountsTakeTheirValuesAlong() {
    String plain = "count(distinct v)";
    String halves = "count(distinct v div 2)";
    start(UPDATE, "k", plain, halves)
        .batch("0, 'a', 2", "0, 'a', 3")
        .expect("a 2 1")
        .expectEntries(4)
        .change(job("k", halves, plain))
        .batch("0, 'a', 1", "0, 'a', 3")
        .expect("a 2 3")
        .expectEntries(6)
        .change(job("k", plain))
        .batch("0, 'a', 0", "0, 'a', 2")
        .expect("a 4")
        .expectEntries(5)
        .change(job("k", halves, plain))
        .batch("0, 'a', 2", "0, 'b', 2", "0, 'b', 3")
        .expect("a null 4", "b 1 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count_if(v > 1)",
        "count(k)",
        "sum(distinct v)",
        "avg(v)",
        "sum(v * 1e0)",
        "sum(cast(v as decimal(9,2)))",
        "avg(cast(v as decimal(30,2)))",
        "sum(ts - ts)",
        "min(ts)",
        "max(k)",
        "max(v * 1e0)",
        "min(cast(v as float))",
        "max(cast(v as decimal(30,2)))",
        "min(array(v))",
        "max(struct(v, k))",
        "max(null)",
        "min(ts - ts)",
        "bool_or(v > 1)",
        "min_by(v, k)",
        "first(map(k, v))",
        "last(v, true)",
        "stddev(v)",
        "collect_list(k)",
        "collect_set(v)",
        "approx_count_distinct(v)",
        "approx_count_distinct(v, 0.01)",
        "min_of_max(ts, k)",
        "min_of_max(k, v)",
        "next_offsets(k, v, v)",
        "sum(v) filter (where k <> 'x: y')",
        "count(distinct k, v) filter (where v > 1)"
      })
  void anyAggregateMayComeMoveAndGo(String call) {
    String[] rows = {"1, 'a', 1", "2, 'a', 300"};
    StepHarness unchanged = start(UPDATE, "k", call).batch(rows);
    String once = unchanged.output().get(0).substring("a ".length());
    String twice = unchanged.batch(rows).output().get(0).substring("a ".length());

    start(UPDATE, "k", call, "sum(v)")
        .batch(rows)
        .change(job("k", "sum(v)", call))
        .batch(rows)
        .expect("a 602 " + twice)
        .change(job("k", "sum(v)"))
        .batch(rows)
        .expect("a 903")
        .change(job("k", call, "sum(v)"))
        .batch(rows)
        .expect("a null 1204");
    start(UPDATE, "k", "sum(v)")
        .batch()
        .change(job("k", call, "sum(v)"))
        .batch(rows)
        .expect("a " + once + " 301");
  }

  @Test
  void aChangedLayoutIsPlannedAgainAsItIs() {
    StepHarness step = start(UPDATE, "k", "sum(v)").batch().change(job("k", "count(*)", "sum(v)"));
    StatePlan changed = step.plan().state();
    assertThat(step.batch().plan().state()).isEqualTo(changed);
  }

  @Test
  void aCallThatWouldStoreAnotherTypeIsRefused() {
    ValueLayout stored = ValueLayout.first(List.of("sum(v): bigint"));
    assertThat(stored.changesTypeIn(stored.changedTo(List.of("sum(v): double")))).isTrue();
    assertThat(stored.changesTypeIn(stored.changedTo(List.of("sum(w): double", "sum(v): bigint"))))
        .isFalse();
  }

  private static StepHarness start(OutputMode mode, String key, String... columns) {
    return step(new AggregateStep(), "ts timestamp, k string, v int", job(key, columns))
        .eventTime("ts", Duration.ZERO)
        .mode(mode);
  }

  private static String job(String key, String... columns) {
    return IntStream.range(0, columns.length)
        .mapToObj(column -> "c" + column + ": \"" + columns[column] + "\"")
        .collect(Collectors.joining(", ", "{groupBy: [\"" + key + "\"], compute: {", "}}"));
  }
}
