package dev.segue.operators.keyed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.Variables;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides the order in which a keyed operator gets each key's rows and timers, and forgets keys
 * that have expired.
 *
 * <p>In a batch, the clock timers that are due fire first. Then come the rows, and the event-time
 * timers that the watermark has reached. In event-time order, each row first lets its key's earlier
 * timers fire.
 */
final class KeyedRunner extends Operator {
  static final String HELD_ROWS = "heldRows";
  static final String LAST_ROWS = "lastRows";

  private final Settings settings;
  private final KeyedHandler handler;
  private final StepContext step;
  private @Nullable GroupRun run;

  /**
   * How a step runs.
   *
   * @param columns the input's, and then the key
   * @param timeColumn the event time, or -1
   * @param holdsRows whether rows wait for the watermark
   * @param stateTables the operator's own
   */
  record Settings(
      StructType columns,
      int timeColumn,
      boolean holdsRows,
      @Nullable Duration expireAfter,
      List<String> stateTables) {}

  /** A key that this batch has met. */
  private static final class Key {
    private final StateKey bytes;

    /** The time of its last row, if it is to expire. */
    private long lastRow = Watermarks.NO_TIME;

    Key(StateKey bytes) {
      this.bytes = bytes;
    }
  }

  /** Stands among the step's resources once it has warned. */
  private record Warned() implements AutoCloseable {
    @Override
    public void close() {}
  }

  KeyedRunner(Settings settings, KeyedHandler handler, StepContext step) {
    this.settings = settings;
    this.handler = handler;
    this.step = step;
  }

  @Override
  protected void processState(Variables variables) {
    handler.register(variables);
  }

  @Override
  public void beginGroup(OperatorContext context) throws IOException {
    run = new GroupRun(context);
    run.begin();
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    requireNonNull(run).add(rows);
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    requireNonNull(run).end();
    run = null;
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    handler.finish();
  }

  @Override
  public void close() {
    handler.close();
  }

  private Warned warnOfTimers() {
    step.warn(
        "a keyed operator has set an event-time timer, but there is no watermark, so it fires only at `--finish`. Add a `watermark`, or set a clock timer.");
    return new Warned();
  }

  /** One key group's share of a batch. */
  private final class GroupRun {
    private final OperatorContext context;
    private final KeyGroup group;
    private final IndexedTimers lastRows;
    private final @Nullable EventTimeBuffer held;
    private final Map<ByteBuffer, Key> keys = new LinkedHashMap<>();
    private final boolean hasEventTime = settings.timeColumn() >= 0;
    private final boolean expires = settings.expireAfter() != null;
    private final long lifetime =
        Values.micros(requireNonNullElse(settings.expireAfter(), Duration.ZERO));

    GroupRun(OperatorContext context) {
      this.context = context;
      group =
          new KeyGroup(
              context, settings.stateTables(), step.environment().batchTimeMicros().getAsLong());
      lastRows = new IndexedTimers(LAST_ROWS, context::state);
      held =
          settings.holdsRows()
              ? new EventTimeBuffer(HELD_ROWS, settings.columns(), settings.timeColumn(), context)
              : null;
    }

    void begin() throws IOException {
      handler.begin(group, context);
      group.timers().dueKeys().forEach(this::keyOf);
      long reached = hasEventTime ? group.watermark() : group.now();
      if (!expires) {
        // An earlier run may have had `expireAfter`, and its times would go stale.
        lastRows.dueBy(Long.MAX_VALUE).forEach(last -> lastRows.delete(last.owner(), last.time()));
      } else if (reached != Watermarks.NO_TIME) {
        lastRows.dueBy(reached - lifetime).forEach(last -> keyOf(last.owner()));
      }
      fireClockTimers(group.now());
      if (!hasEventTime) {
        for (Key key : keys.values()) {
          expireBefore(key, group.now() + 1);
        }
      }
    }

    void add(Batch rows) throws IOException {
      if (held == null) {
        handle(rows);
      } else {
        held.add(rows);
      }
    }

    void end() throws IOException {
      if (held != null) {
        for (Batch rows = held.next(); rows != null; rows = held.next()) {
          handle(rows);
        }
        held.store();
      }
      fireTimers();
      if (group.finishes()) {
        fireClockTimers(Long.MAX_VALUE);
        handler.sync();
      }
      if (expires) {
        keys.values().forEach(this::storeLastRow);
      }
      group.clockTimers().store().ifPresent(context::wakeAt);
      OptionalLong oldest = lastRows.store();
      if (!hasEventTime) {
        oldest.ifPresent(time -> context.wakeAt(time + lifetime));
        if (group.hasSetTimer() && group.watermark() == Watermarks.NO_TIME) {
          step.resources().shared(Warned.class, Warned.class, KeyedRunner.this::warnOfTimers);
        }
      }
    }

    private void handle(Batch rows) throws IOException {
      BytesVector keyBytes = (BytesVector) rows.column(settings.columns().size() - 1);
      long[] times =
          hasEventTime
              ? EventTimeFilter.timesOf(rows.column(settings.timeColumn())).values()
              : null;
      StateKey view = new StateKey();
      for (int row = 0; row < rows.size(); row++) {
        Key key = keyOf(view.wrap(keyBytes, row));
        long time = times == null ? group.now() : times[row];
        if (held != null) {
          advance(key, time);
        }
        handler.processRow(key.bytes, rows, row);
        if (expires) {
          key.lastRow = Math.max(key.lastRow, time);
        }
      }
    }

    private void fireTimers() throws IOException {
      for (Key key : keys.values()) {
        advance(key, group.watermark() + 1);
      }
      handler.sync();
    }

    /** Fires a key's event-time timers before a time, unless the key expires first. */
    private void advance(Key key, long before) throws IOException {
      if (hasEventTime) {
        expireBefore(key, before);
      }
      handler.fireTimers(key.bytes, before);
    }

    private void fireClockTimers(long through) throws IOException {
      for (IndexedTimers.Timer timer : group.clockTimers().dueBy(through)) {
        Key key = keyOf(timer.owner());
        if (!hasEventTime) {
          expireBefore(key, timer.time());
        }
        handler.fireClockTimer(key.bytes, timer.time());
      }
    }

    private void expireBefore(Key key, long time) throws IOException {
      if (key.lastRow != Watermarks.NO_TIME && key.lastRow + lifetime < time) {
        if (hasEventTime) {
          handler.fireTimers(key.bytes, key.lastRow + lifetime + 1);
        }
        handler.forget(key.bytes);
        key.lastRow = Watermarks.NO_TIME;
      }
    }

    private void storeLastRow(Key key) {
      lastRows.clear(key.bytes);
      if (key.lastRow != Watermarks.NO_TIME && !group.isEmpty(key.bytes)) {
        lastRows.set(key.bytes, key.lastRow);
      }
    }

    private Key keyOf(StateKey bytes) {
      Key known = keys.get(ByteBuffer.wrap(bytes.array(), bytes.start(), bytes.length()));
      if (known != null) {
        return known;
      }
      Key key = new Key(StateKey.copyOf(bytes.reader()));
      lastRows.of(key.bytes).forEach(time -> key.lastRow = time);
      keys.put(ByteBuffer.wrap(key.bytes.array()), key);
      return key;
    }
  }
}
