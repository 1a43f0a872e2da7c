package dev.segue.examples.extending;

import dev.segue.api.Encoders;
import dev.segue.api.KeyedOperator;
import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.api.ValueState;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** Reports each device that has sent nothing for a while. */
@SuppressWarnings("NullAway") // `init` sets the state, and no row without a time gets this far.
public final class Silence extends KeyedOperator<Silence.Properties> {
  private ValueState<Integer> seen;

  public record Properties(Duration quiet) {}

  @Override
  public Schema outputSchema(Schema input) {
    return Schema.fromDDL("device string, seen int, since timestamp");
  }

  @Override
  protected void init() {
    seen = context().valueState("seen", Encoders.INT());
  }

  @Override
  public void processRow(Row row, Consumer<Row> out) {
    seen.update(seen.exists() ? seen.get() + 1 : 1);
    context().clearTimers();
    context().setTimer(row.getInstant("ts").plus(properties().quiet()));
  }

  @Override
  public void onTimer(Instant time, Consumer<Row> out) {
    out.accept(Row.of(context().key().get("device"), seen.get(), time));
    seen.clear();
  }
}
