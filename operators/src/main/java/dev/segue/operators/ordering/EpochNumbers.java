package dev.segue.operators.ordering;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import java.util.Map;

/**
 * Recognises the expressions that give a timestamp as a whole number, such as {@code cast(ts as
 * long)}.
 */
public final class EpochNumbers {
  public static final long NO_UNIT = 0;
  public static final long SECOND = 1_000_000;
  private static final Map<String, Long> UNITS =
      Map.of(
          "unix_timestamp",
          SECOND,
          "unix_seconds",
          SECOND,
          "unix_millis",
          1000L,
          "unix_micros",
          1L);

  private EpochNumbers() {}

  /**
   * The microseconds in a unit of such a number, if its one argument is a timestamp; else {@link
   * #NO_UNIT}.
   */
  public static long unitOf(Expression value) {
    if (value instanceof Expression.Cast cast && cast.type() == Primitive.BIGINT) {
      return SECOND;
    }
    return value instanceof Expression.Call call && call.arguments().size() == 1
        ? UNITS.getOrDefault(call.name(), NO_UNIT)
        : NO_UNIT;
  }
}
