package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Encoder;
import dev.segue.api.KeyedContext;
import dev.segue.api.KeyedOperator;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.Row;
import dev.segue.api.ValueState;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.UserCode;
import dev.segue.operators.keyed.KeyGroup;
import dev.segue.operators.keyed.KeyedHandler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.Timers;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls a user's {@link KeyedOperator}, and is its context. */
final class UserKeyedHandler implements KeyedHandler, KeyedContext {
  private final String name;
  private final KeyedOperator<?> operator;
  private final StructType input;
  private final StateVariables state;
  private final RowReader<Row> inputRows;
  private final RowReader<Row> keyRows;
  private final StructBuilder keyBuilder;
  private final RowCollector results;
  private final Consumer<Row> out;
  private @Nullable OperatorContext context;
  private @Nullable KeyGroup group;

  /** Timers that timers set while the query finishes never fire, so they are not set. */
  private boolean ignoresNewTimers;

  /** The changes to timers that wait for their row to succeed; null if they are made at once. */
  private @Nullable List<Runnable> timerChanges;

  /** Lets the operator declare its state. */
  UserKeyedHandler(
      String name,
      KeyedOperator<?> operator,
      StructType input,
      StructType keys,
      StructType output) {
    this.name = name;
    this.operator = operator;
    this.input = input;
    state = new StateVariables(keys);
    inputRows = RowReader.of(input, Row.class);
    keyRows = RowReader.of(keys, Row.class);
    keyBuilder = new StructBuilder(keys, 1);
    results = new RowCollector(output, rows -> requireNonNull(context).emit(rows));
    out = results::accept;
    UserCode.run(name, () -> operator.open(this));
    state.endDeclarations();
  }

  StateVariables state() {
    return state;
  }

  @Override
  public void register(Variables variables) {
    UserOperator.register(name, operator, variables);
  }

  @Override
  public void begin(KeyGroup next, OperatorContext nextContext) {
    group = next;
    context = nextContext;
    state.begin(nextContext::state, nextContext.batchId());
  }

  @Override
  public void processRow(StateKey key, Batch rows, int row) throws IOException {
    if (requireNonNull(context).keepsFailedRows()) {
      attemptRow(key, rows, row);
    } else {
      Row read = inputRows.read(rows, row);
      call(key, false, () -> operator.processRow(read, out));
    }
  }

  @Override
  public void fireTimers(StateKey key, long before) throws IOException {
    long latest = Long.MIN_VALUE;
    int stalled = 0;
    Timers timers = group().timers();
    for (Timers.Timer due = timers.pollBefore(key, before);
        due != null;
        due = timers.pollBefore(key, before)) {
      stalled = due.time() > latest ? 0 : stalled + 1;
      latest = Math.max(latest, due.time());
      if (stalled == MOST_STALLED_TIMERS) {
        throw new SegueException(ENDLESS_TIMERS).within(name);
      }
      Instant time = Values.instant(due.time());
      call(key, true, () -> operator.onTimer(time, out));
    }
  }

  @Override
  public void fireClockTimer(StateKey key, long time) throws IOException {
    if (group().clockTimers().isSet(key, time)) {
      group().clockTimers().delete(key, time);
      call(key, true, () -> operator.onClockTimer(Values.instant(time), out));
    }
  }

  @Override
  public void forget(StateKey key) {
    group().forget(key);
  }

  @Override
  public void finish() throws IOException {
    results.end();
  }

  @Override
  public void close() {
    UserCode.run(name, operator::close);
  }

  @Override
  public <T> ValueState<T> valueState(String stateName, Encoder<T> encoder) {
    return state.value(stateName, encoder, Duration.ZERO);
  }

  @Override
  public <T> ListState<T> listState(String stateName, Encoder<T> encoder) {
    return state.list(stateName, encoder, Duration.ZERO);
  }

  @Override
  public <K, V> MapState<K, V> mapState(
      String stateName, Encoder<K> keyEncoder, Encoder<V> valueEncoder) {
    return state.map(stateName, keyEncoder, valueEncoder, Duration.ZERO);
  }

  @Override
  public void deleteIfExists(String stateName) {
    state.deleteIfExists(stateName);
  }

  @Override
  public Row key() {
    ValueCodec.readRow(state.key().reader(), keyBuilder);
    return keyRows.read(keyBuilder.buildBatch(), 0);
  }

  @Override
  public Instant now() {
    return Values.instant(group().now());
  }

  @Override
  public void setTimer(Instant time) {
    StateKey key = state.key();
    if (!ignoresNewTimers) {
      long at = Values.micros(time);
      changeTimers(() -> group().setTimer(key, at));
    }
  }

  @Override
  public void deleteTimer(Instant time) {
    StateKey key = state.key();
    long at = Values.micros(time);
    changeTimers(() -> group().timers().delete(key, at));
  }

  @Override
  public void setClockTimer(Instant time) {
    StateKey key = state.key();
    if (!ignoresNewTimers) {
      long at = Values.micros(time);
      changeTimers(() -> group().clockTimers().set(key, at));
    }
  }

  @Override
  public void deleteClockTimer(Instant time) {
    StateKey key = state.key();
    long at = Values.micros(time);
    changeTimers(() -> group().clockTimers().delete(key, at));
  }

  @Override
  public void clearTimers() {
    StateKey key = state.key();
    changeTimers(() -> group().clearTimers(key));
  }

  private void changeTimers(Runnable change) {
    if (timerChanges == null) {
      change.run();
    } else {
      timerChanges.add(change);
    }
  }

  /**
   * A row that fails is set aside, and leaves no result and no change to the state or the timers.
   */
  private void attemptRow(StateKey key, Batch rows, int row) throws IOException {
    List<Runnable> changes = new ArrayList<>();
    timerChanges = changes;
    ignoresNewTimers = false;
    state.select(key);
    state.mark();
    Optional<SegueException> failure =
        results.attempt(name, () -> operator.processRow(inputRows.read(rows, row), out));
    if (failure.isPresent()) {
      state.rollBack();
      requireNonNull(context)
          .reject(Rejection.FAILED, input, rows.select(new int[] {row}, 1), failure.get().detail());
    } else {
      changes.forEach(Runnable::run);
    }
    state.unmark();
    state.select(null);
    timerChanges = null;
  }

  private void call(StateKey key, boolean isTimer, UserCode.Action action) throws IOException {
    ignoresNewTimers = isTimer && group().finishes();
    state.select(key);
    results.call(name, action);
    state.select(null);
  }

  private KeyGroup group() {
    if (group == null) {
      throw new IllegalStateException(
          "the time and timers can be used only while a row or a timer is handled");
    }
    return group;
  }
}
