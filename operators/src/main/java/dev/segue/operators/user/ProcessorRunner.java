package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Encoder;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.OutputMode;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.StatefulProcessorHandle;
import dev.segue.api.StatefulProcessorWithInitialState;
import dev.segue.api.TTLConfig;
import dev.segue.api.TimeMode;
import dev.segue.api.TimerValues;
import dev.segue.api.ValueState;
import dev.segue.api.internal.Encoding;
import dev.segue.operators.keyed.IndexedTimers;
import dev.segue.operators.keyed.KeyedPlanner;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a {@link StatefulProcessor} for one key group after another, and is its handle. A query and
 * the test kit both use it.
 */
public final class ProcessorRunner<K, I, O> implements StatefulProcessorHandle, TimerValues {
  private static final String TIMERS = "timers";
  private static final long MICROS_A_MILLI = 1000;
  private static final long LATEST_MILLIS = KeyValueStore.FINISH / MICROS_A_MILLI;

  private final StatefulProcessor<K, I, O> processor;
  private final TimeMode timeMode;
  private final StructType keyColumns;
  private final ObjectCodec<K> keys;
  private final StateVariables state;
  private @Nullable IndexedTimers timers;
  private long now;
  private long watermark = Watermarks.NO_TIME;

  /** Lets a processor declare its state. */
  public ProcessorRunner(
      StatefulProcessor<K, I, O> processor,
      Encoding<K> keyEncoding,
      TimeMode timeMode,
      OutputMode outputMode) {
    this.processor = processor;
    this.timeMode = timeMode;
    keyColumns = StructType.of(new Field("key", keyEncoding.type()));
    keys = new ObjectCodec<>(keyEncoding);
    state = new StateVariables(keyColumns);
    processor.setHandle(this);
    processor.init(outputMode, timeMode);
    state.endDeclarations();
  }

  /** Turns to a key group in a batch, whose times are microseconds. */
  public void begin(
      Function<String, KeyValueStore> stores, long batchId, long nowMicros, long watermarkMicros) {
    now = nowMicros;
    watermark = watermarkMicros;
    timers = new IndexedTimers(TIMERS, stores);
    state.begin(stores, batchId);
    if (timeMode == TimeMode.PROCESSING_TIME) {
      state.beginExpiring(now);
    }
  }

  /** Gives the processor a row of its initial state, which it must be able to take. */
  @SuppressWarnings("unchecked")
  void handleInitialState(StateKey key, Object row) {
    state.select(key);
    ((StatefulProcessorWithInitialState<K, I, O, Object>) processor)
        .handleInitialState(keys.read(key.reader()), row, this);
    state.select(null);
  }

  /** Gives the processor all of a key's rows. */
  public void handleRows(StateKey key, Iterator<I> rows, Consumer<O> out) {
    // The results may be computed lazily, from the key's state.
    state.select(key);
    processor.handleInputRows(keys.read(key.reader()), rows, this).forEachRemaining(out);
    state.select(null);
  }

  /**
   * Fires the timers that are due now, even if an earlier one deletes them. Any that they set wait
   * for a later batch.
   */
  public void fireTimers(Consumer<O> out) {
    boolean followsWatermark = timeMode == TimeMode.EVENT_TIME || watermark == KeyValueStore.FINISH;
    for (IndexedTimers.Timer due : timers().dueBy(followsWatermark ? watermark : now)) {
      state.select(due.owner());
      processor
          .handleExpiredTimer(
              keys.read(due.owner().reader()), this, () -> due.time() / MICROS_A_MILLI)
          .forEachRemaining(out);
      state.select(null);
      timers().delete(due.owner(), due.time());
    }
  }

  /** Ends a group's batch, and returns the time of the clock at which it needs another. */
  public OptionalLong end() {
    OptionalLong nextTimer = timers().store();
    return timeMode == TimeMode.PROCESSING_TIME
        ? LongStream.concat(nextTimer.stream(), state.endExpiring().stream()).min()
        : OptionalLong.empty();
  }

  /** A declared value, list or map, which then shows a key's entries. */
  public Object stateOf(String name, StateKey key) {
    state.select(key);
    return state.named(name);
  }

  /** A key's timers, in microseconds. */
  public List<Long> timersOf(StateKey key) {
    return timers().of(key);
  }

  StatePlan plan(@Nullable String name, Optional<StateLayout> stored) {
    List<StateTable> tables = new ArrayList<>(IndexedTimers.tables(TIMERS, keyColumns));
    if (timeMode == TimeMode.PROCESSING_TIME) {
      tables.addAll(StateVariables.expiryTables());
    }
    tables.addAll(state.tables());
    String identity =
        KeyedPlanner.describe(keyColumns) + " with the time mode " + Scalars.spell(timeMode);
    return StatePlan.of(
        name,
        new StateLayout(identity, state.partsAfter(stored)),
        tables.toArray(StateTable[]::new));
  }

  @Override
  public <T> ValueState<T> getValueState(String name, Encoder<T> encoder, TTLConfig ttl) {
    return state.value(name, encoder, timeToLive(name, ttl));
  }

  @Override
  public <T> ListState<T> getListState(String name, Encoder<T> encoder, TTLConfig ttl) {
    return state.list(name, encoder, timeToLive(name, ttl));
  }

  @Override
  public <M, V> MapState<M, V> getMapState(
      String name, Encoder<M> keyEncoder, Encoder<V> valueEncoder, TTLConfig ttl) {
    return state.map(name, keyEncoder, valueEncoder, timeToLive(name, ttl));
  }

  @Override
  public void deleteIfExists(String name) {
    state.deleteIfExists(name);
  }

  @Override
  public void registerTimer(long expiryTimestampMs) {
    StateKey key = timerOwner();
    timers().set(key, micros(expiryTimestampMs));
  }

  @Override
  public void deleteTimer(long expiryTimestampMs) {
    StateKey key = timerOwner();
    timers().delete(key, micros(expiryTimestampMs));
  }

  @Override
  public Iterator<Object> listTimers() {
    StateKey key = timerOwner();
    return timersOf(key).stream().<Object>map(time -> time / MICROS_A_MILLI).iterator();
  }

  @Override
  public long getCurrentProcessingTimeInMs() {
    return Math.floorDiv(now, MICROS_A_MILLI);
  }

  @Override
  public long getCurrentWatermarkInMs() {
    return watermark == Watermarks.NO_TIME ? 0 : Math.floorDiv(watermark, MICROS_A_MILLI);
  }

  private static long micros(long millis) {
    return Math.max(-LATEST_MILLIS, Math.min(millis, LATEST_MILLIS)) * MICROS_A_MILLI;
  }

  private IndexedTimers timers() {
    return requireNonNull(timers);
  }

  private StateKey timerOwner() {
    if (timeMode == TimeMode.NONE) {
      throw new IllegalStateException(
          "there are no timers in TimeMode.None(). Use TimeMode.EventTime() or TimeMode.ProcessingTime().");
    }
    return state.key();
  }

  private Duration timeToLive(String name, TTLConfig ttl) {
    if (!ttl.ttlDuration().isZero() && timeMode != TimeMode.PROCESSING_TIME) {
      throw new IllegalArgumentException(
          "the state `"
              + name
              + "` has a time to live, which needs TimeMode.ProcessingTime(). In event time, clear it from a timer.");
    }
    return ttl.ttlDuration();
  }
}
