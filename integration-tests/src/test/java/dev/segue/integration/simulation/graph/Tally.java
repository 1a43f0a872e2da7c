package dev.segue.integration.simulation.graph;

import dev.segue.api.Encoders;
import dev.segue.api.KeyedOperator;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.Row;
import dev.segue.api.ValueState;
import java.time.Instant;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The keyed operator that {@link Keyed} draws. It uses each kind of state, and timers that set
 * timers.
 */
final class Tally extends KeyedOperator<Tally.Properties> {
  /** The same operator in Python. */
  static final String PYTHON =
      """
      from datetime import timedelta
      from segue import KeyedOperator

      class Tally(KeyedOperator):
          def process_row(self, row):
              self.store["count"] = self.store.get("count", 0) + 1
              self.store.setdefault("values", []).append(row["value"])
              self.store[row["value"] % 3] = row["ts"]
              if self.properties["resets"]:
                  self.clear_timers()
              if row["value"] % 5 == 0:
                  self.delete_timer(row["ts"])
              self.set_timer(row["ts"] + timedelta(seconds=self.properties["gap"]))
              yield {**row, "note": "row %d" % self.store["count"]}

          def on_timer(self, time):
              count, digest = self.store.get("count", 0), 0
              for value in self.store.get("values", []):
                  digest = (3 * digest + value) % 97
              note = "timer %d" % sum(rest in self.store for rest in range(3))
              yield {"id": count, "ts": time, "key": self.key["key"], "value": digest, "note": note}
              if count > 2:
                  self.store["count"] = count // 2
                  self.store.pop(0, None)
                  self.set_timer(time + timedelta(seconds=self.properties["gap"]))
              else:
                  self.store.clear()
      """;

  private ValueState<Integer> count;
  private ListState<Integer> values;
  private MapState<Integer, Instant> remainders;

  /**
   * @param resets whether a row takes its key's timers back
   * @param seesOrder whether results may depend on the order of rows with equal times
   */
  record Properties(int gap, boolean resets, boolean seesOrder) {}

  @Override
  protected void init() {
    count = context().valueState("count", Encoders.INT());
    values = context().listState("values", Encoders.INT());
    remainders = context().mapState("remainders", Encoders.INT(), Encoders.INSTANT());
  }

  @Override
  public void processRow(Row row, Consumer<Row> out) {
    Instant time = row.getInstant("ts");
    int value = row.getInt("value");
    count.update(count.exists() ? count.get() + 1 : 1);
    values.appendValue(value);
    remainders.updateValue(value % 3, time);
    if (properties().resets()) {
      context().clearTimers();
    }
    if (value % 5 == 0) {
      context().deleteTimer(time);
    }
    context().setTimer(time.plusSeconds(properties().gap()));
    if (properties().seesOrder()) {
      out.accept(row.with("note", "row " + count.get()));
    }
  }

  @Override
  public void onTimer(Instant time, Consumer<Row> out) {
    int rows = count.exists() ? count.get() : 0;
    int digest = 0;
    for (Iterator<Integer> each = values.get(); each.hasNext(); ) {
      digest = ((properties().seesOrder() ? 3 : 1) * digest + each.next()) % 97;
    }
    long found = IntStream.range(0, 3).filter(remainders::containsKey).count();
    out.accept(Row.of(rows, time, context().key().getString("key"), digest, "timer " + found));
    if (rows > 2) {
      count.update(rows / 2);
      remainders.removeKey(0);
      context().setTimer(time.plusSeconds(properties().gap()));
    } else {
      count.clear();
      values.clear();
      remainders.clear();
    }
  }
}
