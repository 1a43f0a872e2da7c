package dev.segue.integration.api;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.KeyedOperator;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.Operator;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.api.StateOperatorProgress;
import dev.segue.api.StreamingQueryProgress;
import dev.segue.api.ValueState;
import dev.segue.testkit.MemoryStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyedOperatorTest extends SessionTestBase {
  private static final String PYTHON =
      """
      import datetime, decimal
      from segue import KeyedOperator, Operator

      class Script(KeyedOperator):
          def process_row(self, row):
              order, _, minutes = row["what"].partition(" ")
              time = datetime.datetime(2025, 1, 1, 12) + datetime.timedelta(minutes=int(minutes or 0))
              if order == "count":
                  self.store["n"] = self.store.get("n", 0) + 1
                  yield self.say("count %d" % self.store["n"])
              elif order == "clear":
                  self.store.clear()
              elif order == "fail":
                  self.store["n"] = 100
                  self.clear_timers()
                  self.set_timer(time)
                  yield self.say("half done")
                  raise ValueError("no luck")
              else:
                  {"set": self.set_timer, "delete": self.delete_timer, "wake": self.set_clock_timer,
                   "sleep": self.delete_clock_timer}[order](time)

          def on_timer(self, time):
              if self.key["k"] == "endless":
                  self.set_timer(time)
              yield self.say("timer %d" % time.minute)

          def on_clock_timer(self, time):
              yield self.say("clock %d at %d" % (time.minute, self.now.minute))

          def say(self, what):
              return {"k": self.key["k"], "what": what}

      VALUES = {
          "z": None, 7: True, (1, "a"): 2 ** 70, "f": float("inf"), "s": "é😀", "b": b"\\0\\xff",
          "m": decimal.Decimal("1.50"), datetime.date(2025, 1, 2): datetime.timedelta(-1, 0, 1),
          "t": [datetime.datetime(2025, 1, 1, 0, 0, 0, 1), datetime.datetime.now(datetime.timezone.utc).replace(2025, 1, 1, 0, 0, 0, 0)],
          "d": {"dict": {2: (1.0, [])}},
      }

      class Keeps(KeyedOperator):
          def process_row(self, row):
              if row["what"] == "fill":
                  self.store = dict(VALUES)
              elif row["what"] == "move":
                  self.store["z"] = self.store.pop("z")
              elif row["what"] == "set":
                  self.store["tags"] = {1}
              elif row["what"] == "check":
                  assert self.store == VALUES and repr(self.store["d"]) == repr(VALUES["d"]), self.store
                  yield {"what": " ".join(key for key in self.store if isinstance(key, str))}

      class Plain(Operator):
          def process_row(self, row):
              yield {"what": "%(groupBy)s %(order)s %(expireAfter)s" % self.properties}
      """;
  private static final String OUTPUT = "k string, what string";

  private final MemoryStream input = stream("k string, ts timestamp, what string");
  private final Dataset<Row> timed = input.withWatermark("ts", "0 seconds");

  enum Language {
    JAVA,
    PYTHON
  }

  /** Does what each row says, with times in minutes past noon. */
  static final class Script extends KeyedOperator<Operator.NoProperties> {
    private ValueState<Integer> count;

    @Override
    public Schema outputSchema(Schema input) {
      return Schema.fromDDL(OUTPUT);
    }

    @Override
    protected void init() {
      count = context().valueState("n", Encoders.INT());
    }

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      String[] words = row.getString("what").split(" ");
      Instant time = at(words.length > 1 ? Integer.parseInt(words[1]) : 0);
      switch (words[0]) {
        case "count" -> {
          count.update(count.exists() ? count.get() + 1 : 1);
          out.accept(say("count " + count.get()));
        }
        case "clear" -> count.clear();
        case "fail" -> {
          count.clear();
          count.update(100);
          context().clearTimers();
          context().setTimer(time);
          out.accept(say("half done"));
          throw new IllegalStateException("no luck");
        }
        case "set" -> context().setTimer(time);
        case "delete" -> context().deleteTimer(time);
        case "wake" -> context().setClockTimer(time);
        default -> context().deleteClockTimer(time);
      }
    }

    @Override
    public void onTimer(Instant time, Consumer<Row> out) {
      if ("endless".equals(context().key().getString("k"))) {
        context().setTimer(time);
      }
      out.accept(say("timer " + minute(time)));
    }

    @Override
    public void onClockTimer(Instant time, Consumer<Row> out) {
      out.accept(say("clock " + minute(time) + " at " + minute(context().now())));
    }

    private Row say(String what) {
      return row(context().key().getString("k"), what);
    }

    private static long minute(Instant time) {
      return Duration.between(NOON, time).toMinutes();
    }
  }

  /** Adds each row to the state that its properties declare, such as {@code list:seen}. */
  static final class Declares extends KeyedOperator<Declares.Properties> {
    private final List<Consumer<Row>> writers = new ArrayList<>();
    private final List<Supplier<Object>> readers = new ArrayList<>();

    record Properties(List<String> state) {}

    @Override
    protected void init() {
      for (String declared : properties().state()) {
        String name = declared.split(":")[1];
        switch (declared.split(":")[0]) {
          case "int" ->
              counter(context().valueState(name, Encoders.INT()), n -> n == null ? 1 : n + 1);
          case "long" ->
              counter(context().valueState(name, Encoders.LONG()), n -> n == null ? 1 : n + 1);
          case "list" -> {
            ListState<String> list = context().listState(name, Encoders.STRING());
            writers.add(row -> list.appendValue(row.getString("what")));
          }
          case "map" -> {
            MapState<String, Boolean> map =
                context().mapState(name, Encoders.STRING(), Encoders.BOOLEAN());
            writers.add(row -> map.updateValue(row.getString("what"), true));
          }
          default -> context().deleteIfExists(name);
        }
      }
    }

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      writers.forEach(writer -> writer.accept(row));
      readers.forEach(reader -> out.accept(row.with("what", reader.get().toString())));
    }

    private <T> void counter(ValueState<T> state, UnaryOperator<T> next) {
      writers.add(row -> state.update(next.apply(state.get())));
      readers.add(state::get);
    }
  }

  @ParameterizedTest
  @EnumSource
  void rowsWaitForTheWatermarkAndComeBeforeTimersOfTheirTime(Language language) {
    harness(script(language, timed, Map.of()))
        .add(
            input,
            order(6, "count"),
            order(5, "count"),
            order(1, "set 5"),
            order(2, "set 4"),
            order(3, "delete 4"))
        .runBatch()
        .expect()
        .restart()
        .runAll()
        .expectInOrder(said("count 1"), said("timer 5"), said("count 2"))
        .add(
            input, order(6, "count"), row("a", null, "count"), order(8, "set 0"), order(8, "count"))
        .runAll()
        .expectInOrder(said("timer 0"), said("count 3"))
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void clockTimersWakeTheQuery(Language language) {
    harness(script(language, input, Map.of()))
        .setClock(at(0))
        .add(input, order(0, "wake 9"), order(0, "wake 5"), order(0, "wake 3"), order(0, "sleep 3"))
        .runAll()
        .setClock(at(4))
        .expectNoBatch()
        .restart()
        .setClock(at(6))
        .runAll()
        .expect(said("clock 5 at 6"))
        .setClock(at(9))
        .runAll()
        .expect(said("clock 9 at 9"))
        .expectProgress(holds(0))
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void withNoWatermarkAKeyExpiresByTheClockAfterItsEarlierTimers(Language language) {
    harness(script(language, input, Map.of("expireAfter", "10m")))
        .setClock(at(0))
        .add(input, order(0, "count"))
        .runAll()
        .expect(said("count 1"))
        .setClock(at(9))
        .add(input, order(0, "count"), order(0, "wake 19"), order(0, "wake 20"))
        .runAll()
        .expect(said("count 2"))
        .setClock(at(18))
        .expectNoBatch()
        .restart()
        .setClock(at(30))
        .add(input, order(0, "count"))
        .runAll()
        .expectInOrder(said("clock 19 at 30"), said("count 1"))
        .setClock(at(40))
        .runAll()
        .expect()
        .expectProgress(holds(0))
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void aKeyWithNoStateAndNoTimerTakesNoRoom(Language language) {
    harness(script(language, timed, Map.of("expireAfter", "1h")))
        .add(input, order(1, "count"), order(2, "set 9"), row(null, at(2), "count"))
        .runAll()
        .expect(said("count 1"), row(null, "count 1"))
        .add(input, order(3, "clear"), row(null, at(3), "clear"), row("b", at(9), "clear"))
        .runAll()
        .expect(said("timer 9"))
        .expectProgress(holds(0))
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void aTimerThatSetsItselfForEverStopsTheQuery(Language language) {
    harness(script(language, timed, Map.of()))
        .add(input, row("endless", at(1), "set 1"))
        .runBatch()
        .expectFailure("Script", "never end")
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotRunIsRefusedWithTheWayOut(Language language) {
    assertThatThrownBy(script(language, input, Map.of("order", "eventTime"))::schema)
        .hasMessageContainingAll("`watermark`", "order: arrival");
    assertThatThrownBy(script(language, input, Map.of("order", "arival"))::schema)
        .hasMessageContaining("Did you mean `arrival`");
    assertThatThrownBy(script(language, input, Map.of("order", "$batchId"))::schema)
        .hasMessageContaining("a variable cannot set `order`");
    assertThatThrownBy(script(language, input.drop("k"), Map.of())::schema)
        .hasMessageContainingAll("groupBy", "no column `k`");
    Dataset<Row> unkeyed =
        language == Language.JAVA
            ? input.operator(Script.class)
            : input.python(write("ops.py", PYTHON), "Script");
    assertThatThrownBy(unkeyed::schema).hasMessageContaining("needs `groupBy`");
    harness(script(language, input.groupBy("k").count(), Map.of()))
        .outputMode(OutputMode.UPDATE)
        .expectFailure("outputMode: append")
        .close();
    harness(script(language, timed, Map.of()))
        .add(input, order(1, "count"))
        .runBatch()
        .restart(script(language, timed, Map.of("order", "arrival")))
        .expectFailure("has changed", "event-time order")
        .close();
  }

  @Test
  void addingToAListOrAMapWritesOnlyWhatIsNew() {
    harness(declaring("list:seen", "map:known"))
        .add(input, IntStream.range(0, 1000).mapToObj(i -> order(0, "v" + i)).toArray(Row[]::new))
        .runAll()
        .restart()
        .add(input, order(0, "new"))
        .runAll()
        .expectProgress(holds(2002))
        .expectProgress(writes(2))
        .close();
  }

  @Test
  void stateMayComeAndWidenButGoesOnlyWhenDeleted() {
    harness(declaring("int:n"))
        .add(input, order(0, ""))
        .runAll()
        .expect(order(0, "1"))
        .restart(declaring("int:added", "int:n"))
        .start()
        .restart(declaring("int:n"))
        .start()
        .restart(declaring("int:added", "long:n"))
        .add(input, order(0, ""))
        .runAll()
        .expectInOrder(order(0, "1"), order(0, "2"))
        .restart(declaring("int:added", "int:n"))
        .expectFailure("`n` has changed", "value n bigint")
        .restart(declaring("int:added", "list:n"))
        .expectFailure("`n` has changed", "list n array<string>")
        .restart(declaring("int:added"))
        .expectFailure("`n`", "deleteIfExists")
        .restart(declaring("int:added", "delete:n"))
        .add(input, order(0, ""))
        .runAll()
        .expect(order(0, "2"))
        .expectProgress(holds(1))
        .restart(declaring("int:added", "int:n"))
        .add(input, order(0, ""))
        .runAll()
        .expectInOrder(order(0, "3"), order(0, "1"))
        .close();
  }

  @Test
  void aPythonStoreKeepsItsValuesAndTheirOrderAndWritesOnlyWhatChanged() {
    harness(
            input
                .groupBy("k")
                .python(write("ops.py", PYTHON), "Keeps", Map.of("schema", "what string")))
        .add(input, order(0, "fill"))
        .runAll()
        .restart()
        .add(input, order(0, "check"))
        .runAll()
        .expect(row("z f s b m t d"))
        .expectProgress(writes(0))
        .add(input, order(0, "move"))
        .runAll()
        .expectProgress(writes(1))
        .add(input, order(0, "check"))
        .runAll()
        .expect(row("f s b m t d z"))
        .add(input, order(0, "set"))
        .expectFailure("self.store['tags']", "cannot keep the set")
        .close();
  }

  @ParameterizedTest
  @EnumSource
  void aRowThatFailsIsSetAsideAndChangesNothing(Language language) {
    harness(script(language, timed, Map.of()))
        .option("rejects", path("rejects"))
        .add(
            input,
            order(0, "fail 7"),
            order(1, "count"),
            order(1, "set 5"),
            order(2, "fail 3"),
            order(2, "count"),
            order(9, "count"))
        .runAll()
        .expect(said("count 1"), said("count 2"), said("timer 5"), said("count 3"))
        .close();
    assertThat(collect(segue.readStream().schema("reason string").json(path("rejects"))))
        .containsExactly(row("failed"), row("failed"));
  }

  @Test
  void anOperatorThatIsNotKeyedKeepsTheKeyedPropertiesAsItsOwn() {
    input.addData(order(0, ""));
    Map<String, String> properties =
        Map.of("schema", "what string", "groupBy", "a", "order", "b", "expireAfter", "c");
    assertThat(collect(input.python(write("ops.py", PYTHON), "Plain", properties)))
        .containsExactly(row("a b c"));
  }

  private Dataset<Row> script(
      Language language, Dataset<Row> rows, Map<String, String> properties) {
    if (language == Language.JAVA) {
      return rows.groupBy("k").operator(Script.class, properties);
    }
    Map<String, String> all = new HashMap<>(properties);
    all.put("schema", OUTPUT);
    return rows.groupBy("k").python(write("ops.py", PYTHON), "Script", all);
  }

  private Dataset<Row> declaring(String... state) {
    return input.groupBy("k").operator(Declares.class, Map.of("state", state));
  }

  private static Row order(int minute, String what) {
    return row("a", at(minute), what);
  }

  private static Row said(String what) {
    return row("a", what);
  }

  private static Consumer<StreamingQueryProgress> holds(int entries) {
    return progress ->
        assertThat(progress.stateOperators())
            .singleElement()
            .returns((long) entries, StateOperatorProgress::numRowsTotal);
  }

  private static Consumer<StreamingQueryProgress> writes(int entries) {
    return progress ->
        assertThat(progress.stateOperators())
            .singleElement()
            .returns((long) entries, StateOperatorProgress::numRowsUpdated);
  }
}
