package dev.segue.api.internal;

import dev.segue.api.OutputMode;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.TimeMode;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The Java object behind {@code transformWithState} and {@code flatMapGroupsWithState}.
 *
 * @param step which of those it is
 * @param eventTime the output column that the watermark covers, if one was named
 * @param initial null unless the processor takes an initial state
 */
public record Transformation<K, I, O>(
    String step,
    StatefulProcessor<K, I, O> processor,
    TimeMode timeMode,
    OutputMode outputMode,
    Encoding<K> keys,
    Encoding<I> values,
    Encoding<O> results,
    @Nullable String eventTime,
    @Nullable InitialState<?> initial)
    implements Serializable {
  /** The names of the steps that take one. */
  public static final String STEP = "transformWithState";

  public static final String GROUP_STATE_STEP = "flatMapGroupsWithState";

  /**
   * Whether each key of the initial state gets a call in the first batch, even if it has no rows.
   */
  public boolean callsInitialKeys() {
    return step.equals(GROUP_STATE_STEP);
  }

  /** How messages name the user's code. */
  @Override
  public String toString() {
    return step.equals(STEP) ? "`" + processor.getClass().getName() + "`" : "the function";
  }
}
