package dev.segue.operators.aggregate;

import static dev.segue.operators.StepHarness.step;
import static dev.segue.spi.sink.OutputMode.COMPLETE;
import static dev.segue.spi.sink.OutputMode.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.operators.StepHarness;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateStepTest {
  private static final String COLUMNS = "ts timestamp, who string, amount int";

  @Test
  void aWindowClosesWhenTheWatermarkReachesItsEnd() {
    counting("window(ts, '10 seconds')")
        .watermark(9)
        .batch("1, 'a', 1", "9, 'b', 1", "null, 'c', 1")
        .expect()
        .expectRejects("noEventTime: null c 1")
        .watermark(10)
        .batch("10, 'a', 1")
        .expect("(0 10) 2")
        .expectEntries(1);
  }

  @Test
  void aRowThatMissesSeveralWindowsIsLateOnceAndCountsInTheRest() {
    counting("window(ts, '30 seconds', '10 seconds')")
        .mode(UPDATE)
        .watermark(20)
        .batch("20, 'a', 1")
        .expect("(0 30) 1", "(10 40) 1", "(20 50) 1")
        .batch("5, 'a', 1")
        .expect("(0 30) 2")
        .expectRejects("late: 5 a 1");
  }

  @Test
  void aRowThatTouchesTwoSessionsJoinsThem() {
    counting("session_window(ts, '5 seconds')", "who")
        .batch("0, 'a', 1", "10, 'a', 1", "30, 'a', 1")
        .watermark(20)
        .batch("5, 'a', 1")
        .expect("(0 15) a 3")
        .watermark(35)
        .batch()
        .expect("(30 35) a 1")
        .expectEntries(0);
  }

  @Test
  void aBatchsRowsFormTheSameSessionsInAnyOrder() {
    List<String> rows = new ArrayList<>();
    for (int second : List.of(0, 0, 5, 9, 15, 15, 20, 40)) {
      rows.add(second + ", 'a', 1");
      rows.add(2 * second + ", 'b', 1");
    }
    for (int seed = 0; seed < 20; seed++) {
      Collections.shuffle(rows, new Random(seed));
      assertThat(
              counting("session_window(ts, '5 seconds')", "who")
                  .mode(COMPLETE)
                  .batch(rows.toArray(String[]::new))
                  .output())
          .containsExactlyInAnyOrder(
              "(0 14) a 4",
              "(15 25) a 3",
              "(40 45) a 1",
              "(0 5) b 2",
              "(10 15) b 1",
              "(18 23) b 1",
              "(30 35) b 2",
              "(40 45) b 1",
              "(80 85) b 1");
    }
  }

  @Test
  void aSessionTakesItsRowsInOrderOfTime() {
    step(
            new AggregateStep(),
            COLUMNS,
            "{groupBy: [\"session_window(ts, '5 seconds')\"], compute: {n: count(*), earliest: first(who)}}")
        .mode(COMPLETE)
        .batch("3, 'b', 1", "1, 'a', 1")
        .expect("(1 8) 2 a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"12 div amount", "string(12 div amount)"})
  void distinctCountsOfOneValueEachKeepTheirOwnFilter(String value) {
    String compute =
        IntStream.range(0, 40)
            .mapToObj(
                count ->
                    "n"
                        + count
                        + ": 'count(distinct "
                        + value
                        + ") filter (where amount > "
                        + count
                        + ")'")
            .collect(Collectors.joining(", "));
    updating("{compute: {" + compute + "}}")
        .batch("0, 'a', 0", "0, 'a', 1", "0, 'a', 2", "0, 'a', 2", "0, 'a', 13")
        .batch("0, 'a', 1", "0, 'a', 35", "0, 'a', null")
        .expect("3 2" + " 1".repeat(33) + " 0".repeat(5));
  }

  @Test
  void aSessionsGapMayDependOnTheRow() {
    counting("session_window(ts, if(who = 'a', '20 seconds', '1 second'))", "who")
        .mode(COMPLETE)
        .batch("0, 'a', 1", "10, 'a', 1", "0, 'b', 1", "10, 'b', 1")
        .expect("(0 1) b 1", "(0 30) a 2", "(10 11) b 1");
  }

  @Test
  void anAggregateWithNoKeysHasARowEvenOverNoRows() {
    updating("compute: {n: count(*), total: sum(amount)}").batch().expect("0 null");
  }

  @Test
  void aComputedColumnMayRepeatAKeysExpression() {
    updating("{groupBy: [upper(who) as name], compute: {label: 'concat(upper(who), count(*))'}}")
        .batch("0, 'a', 1", "0, 'A', 1")
        .expect("A A2");
  }

  @Test
  void moreKeysThanATaskHoldsAtOnceAreAllCounted() {
    Batch keys =
        Batch.of(
            TypeParser.parseSchema("k int"),
            IntStream.range(0, 70_000).mapToObj(List::of).toList());
    assertThat(
            step(new AggregateStep(), "k int", "{groupBy: k, compute: {n: count(*)}}")
                .mode(UPDATE)
                .batch(keys, keys)
                .output())
        .hasSize(70_000)
        .allMatch(row -> row.endsWith(" 2"));
  }

  @Test
  void aGroupWhoseResultFailsIsSetAsideAndKeepsItsState() {
    updating("{groupBy: who, compute: {q: 12 div sum(amount)}}")
        .keepingFailedRows()
        .batch("0, 'a', 1", "0, 'b', 2", "0, 'b', -2", "0, 'c', 3", "0, 'd', 0")
        .expect("a 12", "c 4")
        .expectRejects("failed: b", "failed: d")
        .batch("0, 'b', 6")
        .expect("b 2")
        .expectRejects();
  }

  @Test
  void aSumThatOverflowsIsSetAside() {
    step(new AggregateStep(), "k int, v bigint", "{groupBy: k, compute: {total: sum(v)}}")
        .mode(UPDATE)
        .keepingFailedRows()
        .batch("1, " + Long.MAX_VALUE, "1, 1", "2, 5")
        .expect("2 5")
        .expectRejects("failed: 1");
  }

  @Test
  void withoutRejectsAFailedResultIsThrown() {
    assertThatThrownBy(() -> updating("compute: {q: 1 div sum(amount)}").batch("0, 'a', 0"))
        .hasMessageContaining("zero");
  }

  @Test
  void aPlanThatCouldNeverEmitIsRefusedWithTheWayOut() {
    counting("who").expectRefusal("could never emit", "`watermark`", "`outputMode: update`");
  }

  @Test
  void sessionsAreRefusedInUpdateMode() {
    counting("session_window(ts, '5s')", "who")
        .mode(UPDATE)
        .expectRefusal("`session_window`", "`outputMode: append`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      window(ts)                     | window(time, size[, slide[, offset]])
      window(ts, '1 month')          | must be a fixed length of time
      window(ts, interval 1 month)   | month
      window(ts, '0s')               | must be greater than zero
      window(ts, '1s', '2s')         | must not be longer than the size
      window(ts, '2s', '1s', '-1s')  | must be shorter than the slide
      window(ts, '1d', '1ms')        | the limit is 100000
      window(amount, '1s')           | `amount` is int
      window(ts, who)                | must be a constant
      window(ts, '1s').start         | must be a whole key
      map(who, amount)               | cannot group by
      """)
  void aBadKeyIsRefused(String key, String advice) {
    counting(key).mode(COMPLETE).expectRefusal(advice);
  }

  private static StepHarness counting(String... keys) {
    return step(
            new AggregateStep(),
            COLUMNS,
            "{groupBy: [\"" + String.join("\", \"", keys) + "\"], compute: {n: count(*)}}")
        .eventTime("ts", Duration.ZERO);
  }

  private static StepHarness updating(String properties) {
    return step(new AggregateStep(), COLUMNS, properties).mode(UPDATE);
  }
}
