package dev.segue.testkit;

import dev.segue.api.Encoder;
import dev.segue.api.ListState;
import dev.segue.api.MapState;
import dev.segue.api.OutputMode;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.TimeMode;
import dev.segue.api.ValueState;
import dev.segue.api.internal.Encoding;
import dev.segue.operators.user.ObjectCodec;
import dev.segue.operators.user.ProcessorRunner;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.MemoryStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs a {@link StatefulProcessor} with no query, on the calling thread, with its state in memory:
 *
 * <pre>{@code
 * var driver = ProcessorDriver.of(new Silence(), Encoders.STRING(), TimeMode.EventTime());
 * assertEquals(List.of(), driver.process("a", ping));
 * assertEquals(List.of(alert), driver.advanceWatermark(fiveMinutesLater));
 * }</pre>
 *
 * <p>Each call that returns rows is one batch, and also fires the timers that are due. No row is
 * late. The processor's exceptions reach the caller as they are.
 */
public final class ProcessorDriver<K, I, O> implements AutoCloseable {
  private final StatefulProcessor<K, I, O> processor;
  private final ProcessorRunner<K, I, O> runner;
  private final ObjectCodec<K> keys;
  private final Map<String, KeyValueStore> tables = new HashMap<>();
  private long batchId;
  private long clock;
  private long watermark = Watermarks.NO_TIME;

  private ProcessorDriver(
      StatefulProcessor<K, I, O> processor,
      Encoding<K> keyEncoding,
      TimeMode timeMode,
      OutputMode outputMode) {
    this.processor = processor;
    runner = new ProcessorRunner<>(processor, keyEncoding, timeMode, outputMode);
    keys = new ObjectCodec<>(keyEncoding);
    batch(out -> {});
  }

  /** A driver in append mode. Its clock starts at 1970, and it has no watermark yet. */
  public static <K, I, O> ProcessorDriver<K, I, O> of(
      StatefulProcessor<K, I, O> processor, Encoder<K> keyEncoder, TimeMode timeMode) {
    return of(processor, keyEncoder, timeMode, OutputMode.APPEND);
  }

  /** A driver whose processor is told another output mode. */
  public static <K, I, O> ProcessorDriver<K, I, O> of(
      StatefulProcessor<K, I, O> processor,
      Encoder<K> keyEncoder,
      TimeMode timeMode,
      OutputMode outputMode) {
    return new ProcessorDriver<>(processor, Encoding.of(keyEncoder), timeMode, outputMode);
  }

  /** Gives a key one row, and returns the results. */
  public List<O> process(K key, I row) {
    return processAll(key, Collections.singletonList(row));
  }

  /** Gives a key some rows in one call, and returns the results. */
  public List<O> processAll(K key, List<I> rows) {
    return batch(out -> runner.handleRows(bytesOf(key), rows.iterator(), out));
  }

  /** Moves the watermark to a time, and returns what the timers give. */
  public List<O> advanceWatermark(Instant time) {
    watermark = later("watermark", watermark, time);
    return batch(out -> {});
  }

  /**
   * Moves the clock to a time, and returns what the timers give. State whose time to live is over
   * goes first.
   */
  public List<O> advanceClock(Instant time) {
    clock = later("clock", clock, time);
    return batch(out -> {});
  }

  /** Fires every timer that is set, as finishing a query does, and returns what they give. */
  public List<O> finish() {
    watermark = KeyValueStore.FINISH;
    return batch(out -> {});
  }

  /** A key's value, to read or to prepare. It shows that key until the driver's next call. */
  @SuppressWarnings("unchecked")
  public <S> ValueState<S> valueState(String name, K key) {
    return state(name, key, ValueState.class);
  }

  /** A key's list, to read or to prepare. It shows that key until the driver's next call. */
  @SuppressWarnings("unchecked")
  public <S> ListState<S> listState(String name, K key) {
    return state(name, key, ListState.class);
  }

  /** A key's map, to read or to prepare. It shows that key until the driver's next call. */
  @SuppressWarnings("unchecked")
  public <M, S> MapState<M, S> mapState(String name, K key) {
    return state(name, key, MapState.class);
  }

  /** A key's timers, earliest first. */
  public List<Instant> timers(K key) {
    return runner.timersOf(bytesOf(key)).stream().map(Values::instant).toList();
  }

  /** Closes the processor. */
  @Override
  public void close() {
    processor.close();
  }

  private List<O> batch(Consumer<Consumer<O>> rows) {
    List<O> results = new ArrayList<>();
    // The last batch ends only now, so that it includes the state that a test has prepared since.
    if (batchId > 0) {
      runner.end();
    }
    runner.begin(
        name -> tables.computeIfAbsent(name, unused -> new MemoryStore(Watermarks.NO_TIME)),
        batchId++,
        clock,
        watermark);
    rows.accept(results::add);
    runner.fireTimers(results::add);
    return results;
  }

  private <T> T state(String name, K key, Class<T> kind) {
    Object state = runner.stateOf(name, bytesOf(key));
    if (!kind.isInstance(state)) {
      throw new IllegalArgumentException(
          "`" + name + "` is no " + kind.getSimpleName() + ", but: " + state);
    }
    return kind.cast(state);
  }

  private StateKey bytesOf(K key) {
    ByteWriter bytes = new ByteWriter(16);
    keys.writeKey(key, bytes);
    return new StateKey().wrap(bytes);
  }

  private static long later(String what, long micros, Instant time) {
    if (Values.micros(time) < micros) {
      throw new IllegalArgumentException(
          "the " + what + " cannot move back from " + Values.instant(micros) + " to " + time);
    }
    return Values.micros(time);
  }
}
