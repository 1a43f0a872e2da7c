package dev.segue.api;

import static dev.segue.api.Column.call;
import static dev.segue.api.Column.named;

import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Functions} that stands before {@link Column#over}. Any aggregate may stand
 * there too.
 */
public abstract sealed class WindowFunctions permits AggregateFunctions {
  WindowFunctions() {}

  /** The value in the row that many before this one, or null. */
  public static Column lag(Column value, int offset) {
    return call("lag", value, offset);
  }

  /** The value in the row that many before this one, or null. */
  public static Column lag(String column, int offset) {
    return lag(named(column), offset);
  }

  /** The value in the row that many before this one, or a default if there is no such row. */
  public static Column lag(Column value, int offset, @Nullable Object otherwise) {
    return call("lag", value, offset, otherwise);
  }

  /** The value in the row that many before this one, or a default if there is no such row. */
  public static Column lag(String column, int offset, @Nullable Object otherwise) {
    return lag(named(column), offset, otherwise);
  }

  /** As {@link #lag(Column, int, Object)}, perhaps counting only the values that are not null. */
  public static Column lag(
      Column value, int offset, @Nullable Object otherwise, boolean ignoreNulls) {
    return call("lag", value, offset, otherwise, ignoreNulls);
  }

  /** The row's place in its partition, from 1. */
  public static Column row_number() {
    return call("row_number");
  }

  /** The place of the first row that ties with this one. */
  public static Column rank() {
    return call("rank");
  }

  /** As {@link #rank}, with no gaps after ties. */
  public static Column dense_rank() {
    return call("dense_rank");
  }

  /** The value in the frame's first row. */
  public static Column first_value(Column value) {
    return call("first_value", value);
  }

  /** The value in the frame's first row, passing over nulls if a constant says so. */
  public static Column first_value(Column value, Column ignoreNulls) {
    return call("first_value", value, ignoreNulls);
  }

  /** The value in the frame's last row. */
  public static Column last_value(Column value) {
    return call("last_value", value);
  }

  /** The value in the frame's last row, passing over nulls if a constant says so. */
  public static Column last_value(Column value, Column ignoreNulls) {
    return call("last_value", value, ignoreNulls);
  }
}
