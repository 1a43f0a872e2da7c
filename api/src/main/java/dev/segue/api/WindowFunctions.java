// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for windows, and for what stands before {@link Column#over}. */
public abstract sealed class WindowFunctions permits StatisticalFunctions {
  WindowFunctions() {}

  /**
   * Tumbling or sliding windows, in a {@code groupBy}. As a column, it gives a row once for each of
   * its windows.
   */
  public static Column window(Column ts, String size) {
    return call("window", ts, size);
  }

  /** SQL's {@code window(ts, size[, slide[, offset]])}. */
  public static Column window(Column ts, String size, String slide) {
    return call("window", ts, size, slide);
  }

  /** SQL's {@code window(ts, size[, slide[, offset]])}. */
  public static Column window(Column ts, String size, String slide, String offset) {
    return call("window", ts, size, slide, offset);
  }

  /** SQL's {@code window(ts, size[, slide[, offset]])}. */
  public static Column window(Column ts, Column size, Column... slideAndOffset) {
    return call("window", Column.prepend(ts, Column.prepend(size, slideAndOffset)));
  }

  /** In a {@code groupBy}: runs of rows with no longer gap. */
  public static Column session_window(Column ts, String gap) {
    return call("session_window", ts, gap);
  }

  /** SQL's {@code session_window(ts, gap)}. */
  public static Column session_window(Column ts, Column gap) {
    return call("session_window", ts, gap);
  }

  /** {@code x} in the row that many before this one, 1 unless given. */
  public static Column lag(Column x, int offset) {
    return call("lag", x, offset);
  }

  /** SQL's {@code lag(x[, offset[, default]]) [ignore nulls]}. */
  public static Column lag(String column, int offset) {
    return call("lag", Column.named(column), offset);
  }

  /** SQL's {@code lag(x[, offset[, default]]) [ignore nulls]}. */
  public static Column lag(Column x, int offset, @Nullable Object otherwise) {
    return call("lag", x, offset, otherwise);
  }

  /** SQL's {@code lag(x[, offset[, default]]) [ignore nulls]}. */
  public static Column lag(String column, int offset, @Nullable Object otherwise) {
    return call("lag", Column.named(column), offset, otherwise);
  }

  /** SQL's {@code lag(x[, offset[, default]]) [ignore nulls]}. */
  public static Column lag(Column x, int offset, @Nullable Object otherwise, boolean ignoreNulls) {
    return call("lag", x, offset, otherwise, ignoreNulls);
  }

  /** The row's place, from 1. */
  public static Column row_number() {
    return call("row_number");
  }

  /** The place of the first row that ties with this one. */
  public static Column rank() {
    return call("rank");
  }

  /** As {@code rank}, with no gaps after ties. */
  public static Column dense_rank() {
    return call("dense_rank");
  }
}
