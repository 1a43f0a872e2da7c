package dev.segue.integration.simulation.graph;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A row of any stream. Every step takes and gives these columns, so steps combine freely.
 *
 * @param time the column {@code ts}, in seconds
 * @param note what else a step has worked out, as words
 */
record Event(int id, @Nullable Long time, String key, int value, String note) {
  /** The expression that gives {@link #line}. */
  static final String LINE = "concat_ws(' ', key, id, cast(ts as bigint), value, note)";

  /** The values as {@code concat_ws(' ', ...)} joins them. */
  static String words(@Nullable Object... values) {
    StringJoiner words = new StringJoiner(" ");
    for (Object value : values) {
      if (value != null) {
        words.add(value.toString());
      }
    }
    return words.toString();
  }

  String line() {
    return words(key, id, time, value, note);
  }
}
