package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.window;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.ExpiredTimerInfo;
import dev.segue.api.KeyValueGroupedDataset;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.api.StateOperatorProgress;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.TTLConfig;
import dev.segue.api.TimeMode;
import dev.segue.api.TimerValues;
import dev.segue.api.Tuple2;
import dev.segue.api.ValueState;
import dev.segue.testkit.MemoryStream;
import dev.segue.testkit.ProcessorDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransformWithStateTest extends SessionTestBase {
  private static final TTLConfig TEN_MINUTES = new TTLConfig(Duration.ofMinutes(10));

  private final MemoryStream input = stream("k string, ts timestamp, item string");

  record Purchase(String k, Instant ts, String item) {}

  /** A bean that holds a list. */
  static final class Basket {
    private List<String> items = new ArrayList<>();

    public List<String> getItems() {
      return items;
    }

    public void setItems(List<String> items) {
      this.items = items;
    }
  }

  /** Remembers items for ten minutes in each kind of state, and says what it has. */
  static final class Recent extends StatefulProcessor<String, Row, String> {
    private transient ValueState<Basket> basket;
    private transient ListState<String> list;
    private transient MapState<String, Long> counts;

    @Override
    public void init(OutputMode outputMode, TimeMode timeMode) {
      basket = getHandle().getValueState("basket", Encoders.bean(Basket.class), TEN_MINUTES);
      list = getHandle().getListState("list", Encoders.STRING(), TEN_MINUTES);
      counts = getHandle().getMapState("counts", Encoders.STRING(), Encoders.LONG(), TEN_MINUTES);
    }

    @Override
    public Iterator<String> handleInputRows(String key, Iterator<Row> rows, TimerValues times) {
      Basket mine = basket.exists() ? basket.get() : new Basket();
      rows.forEachRemaining(
          row -> {
            String item = row.getString("item");
            mine.getItems().add(item);
            list.appendValue(item);
            counts.updateValue(item, counts.containsKey(item) ? counts.getValue(item) + 1 : 1);
          });
      basket.update(mine);
      return List.of(mine.getItems() + " " + all(list.get()) + " " + all(counts.values()))
          .iterator();
    }
  }

  /** Gives a purchase five minutes after each one, by the mode's time. */
  static final class Reminder
      extends StatefulProcessor<Tuple2<String, Integer>, Purchase, Purchase> {
    private boolean byClock;

    @Override
    public void init(OutputMode outputMode, TimeMode timeMode) {
      byClock = timeMode == TimeMode.ProcessingTime();
    }

    @Override
    public Iterator<Purchase> handleInputRows(
        Tuple2<String, Integer> key, Iterator<Purchase> rows, TimerValues times) {
      rows.forEachRemaining(
          row ->
              getHandle()
                  .registerTimer(
                      (byClock ? times.getCurrentProcessingTimeInMs() : row.ts().toEpochMilli())
                          + 300_000));
      return Collections.emptyIterator();
    }

    @Override
    public Iterator<Purchase> handleExpiredTimer(
        Tuple2<String, Integer> key, TimerValues times, ExpiredTimerInfo timer) {
      return List.of(
              new Purchase(
                  key._1(), Instant.ofEpochMilli(timer.getExpiryTimeInMs()), "of " + key._2()))
          .iterator();
    }
  }

  @Test
  void eachValueElementAndEntryLivesForItsTimeAfterItWasLastWritten() {
    harness(recent(TimeMode.ProcessingTime()))
        .setClock(at(0))
        .add(input, purchase(0, "x"), purchase(0, "y"))
        .runAll()
        .expect(row("[x, y] [x, y] [1, 1]"))
        .setClock(at(6))
        .add(input, purchase(0, "y"))
        .runAll()
        .expect(row("[x, y, y] [x, y, y] [1, 2]"))
        .restart()
        .setClock(at(10))
        .add(input, purchase(0, "z"))
        .runAll()
        .expect(row("[x, y, y, z] [y, z] [2, 1]"))
        .setClock(at(20))
        .runAll()
        .expectProgress(
            progress ->
                assertThat(progress.stateOperators())
                    .singleElement()
                    .returns(0L, StateOperatorProgress::numRowsTotal))
        .close();
  }

  @Test
  void aClockTimerWakesTheQuery() {
    harness(
            byItemLength(input)
                .transformWithState(
                    new Reminder(),
                    TimeMode.ProcessingTime(),
                    OutputMode.Append(),
                    Encoders.record(Purchase.class))
                .toDF())
        .setClock(at(1))
        .add(input, purchase(0, "xy"))
        .runAll()
        .expect()
        .restart()
        .setClock(at(5))
        .expectNoBatch()
        .setClock(at(6))
        .runAll()
        .expect(purchase(6, "of 2"))
        .close();
  }

  @Test
  void aNamedColumnIsTheEventTimeOfLaterSteps() {
    Dataset<Row> timed =
        input.rename("ts", "sent").withColumn("ts", col("sent")).withWatermark("sent", "0 seconds");
    harness(
            byItemLength(timed)
                .transformWithState(
                    new Reminder(), "ts", OutputMode.Append(), Encoders.record(Purchase.class))
                .toDF()
                .stateName("reminders")
                .groupBy(window(col("ts"), "10 minutes"))
                .count()
                .select("count"))
        .add(input, purchase(1, "x"), purchase(2, "xy"), purchase(6, "x"))
        .runAll()
        .expect()
        .add(input, purchase(3, "late"), purchase(10, "x"))
        .runAll()
        .expect(row(2))
        .close();
  }

  @Test
  void whatCannotRunIsRefusedWithTheWayOut() {
    assertThatThrownBy(recent(TimeMode.None())::schema)
        .hasMessageContainingAll("`basket`", "TimeMode.ProcessingTime()");
    assertThatThrownBy(recent(TimeMode.EventTime())::schema).isInstanceOf(AnalysisException.class);
    assertThatThrownBy(reminders(TimeMode.EventTime())::schema)
        .hasMessageContaining("withWatermark");
    harness(reminders(TimeMode.None()))
        .add(input, purchase(0, "x"))
        .expectFailure("no timers", "TransformWithStateTest.java")
        .close();
    assertThatThrownBy(() -> Encoders.bean(Thread.class))
        .hasMessageContaining("no column can hold");
  }

  @Test
  void theDriverRunsAProcessorWithNoQuery() {
    Tuple2<String, Integer> key = new Tuple2<>("a", 1);
    try (var driver =
        ProcessorDriver.of(
            new Reminder(),
            Encoders.tuple(Encoders.STRING(), Encoders.INT()),
            TimeMode.EventTime())) {
      assertThat(
              driver.processAll(
                  key, List.of(new Purchase("a", at(3), "x"), new Purchase("a", at(1), "x"))))
          .isEmpty();
      assertThat(driver.timers(key)).containsExactly(at(6), at(8));
      assertThat(driver.advanceWatermark(at(7))).containsExactly(new Purchase("a", at(6), "of 1"));
      assertThatThrownBy(() -> driver.advanceWatermark(at(6)))
          .hasMessageContaining("cannot move back");
      assertThat(driver.finish()).containsExactly(new Purchase("a", at(8), "of 1"));
      assertThat(driver.timers(key)).isEmpty();
    }
  }

  @Test
  void theDriverShowsAndPreparesState() {
    Row x = Row.withSchema(Schema.fromDDL("item string"), List.of("x"));
    try (var driver =
        ProcessorDriver.of(new Recent(), Encoders.STRING(), TimeMode.ProcessingTime())) {
      driver.mapState("counts", "a").updateValue("x", 41L);
      assertThat(driver.process("a", x)).containsExactly("[x] [x] [42]");
      assertThat(driver.<Basket>valueState("basket", "a").get().getItems()).containsExactly("x");
      assertThat(driver.listState("list", "b").exists()).isFalse();
      assertThatThrownBy(() -> driver.listState("basket", "a"))
          .hasMessageContaining("is no ListState");
      driver.advanceClock(Instant.EPOCH.plus(TEN_MINUTES.ttlDuration()));
      assertThat(driver.mapState("counts", "a").exists()).isFalse();
    }
  }

  private Dataset<Row> recent(TimeMode mode) {
    return input
        .groupByKey(row -> row.getString("k"), Encoders.STRING())
        .transformWithState(new Recent(), mode, OutputMode.Update(), Encoders.STRING())
        .toDF();
  }

  private Dataset<Row> reminders(TimeMode mode) {
    return byItemLength(input)
        .transformWithState(
            new Reminder(), mode, OutputMode.Append(), Encoders.record(Purchase.class))
        .toDF();
  }

  private static KeyValueGroupedDataset<Tuple2<String, Integer>, Purchase> byItemLength(
      Dataset<Row> rows) {
    return rows.as(Purchase.class)
        .groupByKey(
            purchase -> new Tuple2<>(purchase.k(), purchase.item().length()),
            Encoders.tuple(Encoders.STRING(), Encoders.INT()));
  }

  private static Row purchase(int minute, String item) {
    return row("a", at(minute), item);
  }

  private static <T> List<T> all(Iterator<T> values) {
    List<T> list = new ArrayList<>();
    values.forEachRemaining(list::add);
    return list;
  }
}
