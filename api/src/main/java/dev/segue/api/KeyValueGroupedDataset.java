package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.Transformation;
import org.jspecify.annotations.Nullable;

/** A stream whose rows each have a key, waiting for a processor. */
public final class KeyValueGroupedDataset<K, V> {
  /** The rows, with their keys in a last column. */
  private final Dataset<Row> rows;

  private final Encoding<K> keys;
  private final Encoding<V> values;

  KeyValueGroupedDataset(Dataset<Row> rows, Encoding<K> keys, Encoding<V> values) {
    this.rows = rows;
    this.keys = keys;
    this.values = values;
  }

  /**
   * Runs a processor with state and timers for each key. The output mode is passed to its {@code
   * init}.
   */
  public <U> Dataset<U> transformWithState(
      StatefulProcessor<K, V, U> processor,
      TimeMode timeMode,
      OutputMode outputMode,
      Encoder<U> encoder) {
    return transform(processor, timeMode, null, outputMode, Encoding.of(encoder));
  }

  /** Runs a processor in event time, and makes one of its columns the event time of later steps. */
  public <U> Dataset<U> transformWithState(
      StatefulProcessor<K, V, U> processor,
      String eventTimeColumnName,
      OutputMode outputMode,
      Encoder<U> encoder) {
    return transform(
        processor, TimeMode.EVENT_TIME, eventTimeColumnName, outputMode, Encoding.of(encoder));
  }

  private <U> Dataset<U> transform(
      StatefulProcessor<K, V, U> processor,
      TimeMode timeMode,
      @Nullable String eventTime,
      OutputMode outputMode,
      Encoding<U> results) {
    Transformation<K, V, U> transformation =
        new Transformation<>(processor, timeMode, outputMode, keys, values, results, eventTime);
    return rows.then(
            Transformation.STEP,
            PropertyTrees.entry("processor", PropertyTrees.attached(transformation)))
        .seenAs(results);
  }
}
