package dev.segue.api;

import dev.segue.api.internal.Encoding;

/**
 * An aggregate of what a function gives for each value, for {@link KeyValueGroupedDataset#agg}.
 * Take one from {@link typed}.
 *
 * @param <T> the values
 * @param <U> the result
 */
public final class TypedColumn<T, U> {
  private final String aggregate;
  private final MapFunction<T, U> argument;
  private final Encoding<U> encoding;

  /** The aggregate's argument and result are of one class. */
  TypedColumn(String aggregate, MapFunction<T, U> argument, Encoder<U> encoder) {
    this.aggregate = aggregate;
    this.argument = argument;
    encoding = Encoding.of(encoder);
  }

  String aggregate() {
    return aggregate;
  }

  MapFunction<T, U> argument() {
    return argument;
  }

  Encoding<U> encoding() {
    return encoding;
  }
}
