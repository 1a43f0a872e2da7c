package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.api.internal.UserCode;
import dev.segue.spi.state.KeyValueStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a function of a {@link GroupState} on one value and at most one timer for each key. */
final class GroupStateProcessor<K, V, S, U> extends StatefulProcessorWithInitialState<K, V, U, S> {
  private static final long FINISH_MILLIS = TimeUnit.MICROSECONDS.toMillis(KeyValueStore.FINISH);

  private final FlatMapGroupsWithStateFunction<K, V, S, U> function;
  private final Encoder<S> encoder;
  private final GroupStateTimeout timeout;
  private transient @Nullable ValueState<S> stored;

  GroupStateProcessor(
      FlatMapGroupsWithStateFunction<K, V, S, U> function,
      Encoder<S> encoder,
      GroupStateTimeout timeout) {
    this.function = function;
    this.encoder = encoder;
    this.timeout = timeout;
  }

  TimeMode timeMode() {
    return switch (timeout) {
      case NONE -> TimeMode.NONE;
      case PROCESSING_TIME -> TimeMode.PROCESSING_TIME;
      case EVENT_TIME -> TimeMode.EVENT_TIME;
    };
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    stored = getHandle().getValueState("state", encoder, TTLConfig.NONE());
  }

  @Override
  public void handleInitialState(K key, S initialState, TimerValues times) {
    if (stored().exists()) {
      throw new IllegalArgumentException(
          "the initial state has several rows with the key " + key + ". Leave one.");
    }
    stored().update(initialState);
  }

  @Override
  public Iterator<U> handleInputRows(K key, Iterator<V> rows, TimerValues times) {
    return call(key, rows, new KeyState(times, false));
  }

  @Override
  public Iterator<U> handleExpiredTimer(K key, TimerValues times, ExpiredTimerInfo timer) {
    return call(key, Collections.emptyIterator(), new KeyState(times, true));
  }

  private Iterator<U> call(K key, Iterator<V> rows, KeyState state) {
    // Results that are computed lazily may still change the state.
    List<U> results = new ArrayList<>();
    try {
      function.call(key, rows, state).forEachRemaining(results::add);
    } catch (Exception e) {
      throw new UserCode.Thrown(e);
    }
    state.save();
    return results.iterator();
  }

  private ValueState<S> stored() {
    return requireNonNull(stored);
  }

  /** A key's state during one call. */
  private final class KeyState implements GroupState<S> {
    private final TimerValues times;
    private final boolean hasTimedOut;
    private @Nullable S value = stored().get();
    private boolean hasChanged;
    private OptionalLong timesOutAfter = OptionalLong.empty();

    KeyState(TimerValues times, boolean hasTimedOut) {
      this.times = times;
      this.hasTimedOut = hasTimedOut;
    }

    @Override
    public boolean exists() {
      return value != null;
    }

    @Override
    public S get() {
      return getOption()
          .orElseThrow(
              () -> new NoSuchElementException("the key has no state. Ask `exists` first."));
    }

    @Override
    public Optional<S> getOption() {
      return Optional.ofNullable(value);
    }

    @Override
    public void update(S state) {
      if (state == null) {
        throw new IllegalArgumentException("state cannot be null. Use `remove`.");
      }
      value = state;
      hasChanged = true;
    }

    @Override
    public void remove() {
      value = null;
      hasChanged = true;
    }

    @Override
    public boolean hasTimedOut() {
      return hasTimedOut;
    }

    @Override
    public void setTimeoutDuration(long millis) {
      require(
          GroupStateTimeout.PROCESSING_TIME,
          "`setTimeoutDuration` needs GroupStateTimeout.ProcessingTimeTimeout()");
      if (millis <= 0) {
        throw new IllegalArgumentException(
            "a timeout must be longer than zero, but is " + millis + " ms");
      }
      timesOutAfter =
          OptionalLong.of(getCurrentProcessingTimeMs() + Math.min(millis, FINISH_MILLIS));
    }

    @Override
    public void setTimeoutTimestamp(long millis) {
      require(
          GroupStateTimeout.EVENT_TIME,
          "`setTimeoutTimestamp` needs GroupStateTimeout.EventTimeTimeout()");
      long watermark = getCurrentWatermarkMs();
      // The watermark of a query's finish is past every time, which the function cannot help.
      if (millis < watermark && watermark < FINISH_MILLIS) {
        throw new IllegalArgumentException(
            "the timeout "
                + Instant.ofEpochMilli(millis)
                + " is before the watermark, "
                + Instant.ofEpochMilli(watermark));
      }
      timesOutAfter = OptionalLong.of(Math.min(millis, FINISH_MILLIS));
    }

    @Override
    public long getCurrentWatermarkMs() {
      return times.getCurrentWatermarkInMs();
    }

    @Override
    public long getCurrentProcessingTimeMs() {
      return times.getCurrentProcessingTimeInMs();
    }

    void save() {
      if (hasChanged) {
        getOption().ifPresentOrElse(stored()::update, stored()::clear);
      }
      if (timeout != GroupStateTimeout.NONE) {
        getHandle().listTimers().forEachRemaining(time -> getHandle().deleteTimer((Long) time));
        // A timer fires when its time is reached, and a timeout only once that has passed.
        timesOutAfter.ifPresent(time -> getHandle().registerTimer(time + 1));
      }
    }

    private void require(GroupStateTimeout needed, String message) {
      if (timeout != needed) {
        throw new UnsupportedOperationException(message);
      }
    }
  }
}
