package dev.segue.api;

import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A user's step with state and timers for each key, all committed with the batch:
 *
 * <pre>{@code
 * public class Silence extends KeyedOperator<Operator.NoProperties> {
 *   private ValueState<Row> last;
 *
 *   protected void init() {
 *     last = context().valueState("last", Encoders.row(Schema.fromDDL("device string, ts timestamp")));
 *   }
 *
 *   public void processRow(Row row, Consumer<Row> out) {
 *     last.update(row);
 *     context().clearTimers();
 *     context().setTimer(row.getInstant("ts").plusSeconds(300));
 *   }
 *
 *   public void onTimer(Instant time, Consumer<Row> out) {
 *     out.accept(last.get());
 *     last.clear();
 *   }
 * }
 * }</pre>
 *
 * <p>Its step takes {@code groupBy}, and may take {@code order} and {@code expireAfter}. After a
 * watermark, a key's rows and timers come in event-time order; at equal times, rows first. An
 * instance serves many keys and lasts at most a batch, so keep nothing in plain fields.
 *
 * @param <P> its properties, as for any {@link Operator}
 */
public abstract class KeyedOperator<P extends Record> extends Operator<P> {
  private @Nullable KeyedContext context;

  /** Makes an operator that has no properties and no context yet. */
  protected KeyedOperator() {}

  /**
   * Gives it its context, then calls {@link #init}. The engine calls this once, after {@link
   * #configure}.
   */
  public final void open(KeyedContext given) throws Exception {
    context = given;
    init();
  }

  /**
   * Declares the state. It is also called at planning, and what it declares may not depend on a
   * variable.
   */
  protected void init() throws Exception {}

  /** Its state and timers. */
  protected final KeyedContext context() {
    if (context == null) {
      throw new IllegalStateException("a keyed operator gets its context just before `init`");
    }
    return context;
  }

  /** Hears that the watermark has reached one of a key's timers, and gives any number of rows. */
  public void onTimer(Instant time, Consumer<Row> out) throws Exception {}

  /** Hears that the clock has reached one of a key's clock timers, and gives any number of rows. */
  public void onClockTimer(Instant time, Consumer<Row> out) throws Exception {}
}
