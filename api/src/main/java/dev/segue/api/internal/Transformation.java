package dev.segue.api.internal;

import dev.segue.api.OutputMode;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.TimeMode;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The Java object behind {@code transformWithState}.
 *
 * @param eventTime the output column that the watermark covers, if one was named
 */
public record Transformation<K, I, O>(
    StatefulProcessor<K, I, O> processor,
    TimeMode timeMode,
    OutputMode outputMode,
    Encoding<K> keys,
    Encoding<I> values,
    Encoding<O> results,
    @Nullable String eventTime)
    implements Serializable {
  /** The name of the step that takes one. */
  public static final String STEP = "transformWithState";

  @Override
  public String toString() {
    return processor.getClass().getName();
  }
}
