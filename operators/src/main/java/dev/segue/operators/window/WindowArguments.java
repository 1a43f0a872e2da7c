package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Durations;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Reads the times and lengths that window functions take. */
final class WindowArguments {
  /** Within this, adding a length to a time cannot overflow. */
  private static final long FARTHEST_MICROS = 1L << 61;

  private WindowArguments() {}

  /** A time argument as a timestamp. An earlier window stands for its last instant. */
  static Expression timestamp(Expression time, ExpressionCompiler compiler) {
    DataType type = compiler.compile(time).type();
    if (type.isTimestamp()) {
      return time;
    }
    if (type.equals(Windowing.typeOver(Primitive.TIMESTAMP))
        || type.equals(Windowing.typeOver(Primitive.TIMESTAMP_NTZ))) {
      return new Expression.Call(
          "-",
          new Expression.Member(time, "end"),
          new Expression.Literal(IntervalType.DAY_TO_SECOND, duration(1)));
    }
    if (type == Primitive.DATE || type == Primitive.STRING) {
      return new Expression.Cast(time, Primitive.TIMESTAMP, false);
    }
    throw new SegueException(
        "the time must be a timestamp or an earlier window, but `"
            + ExpressionPrinter.print(time)
            + "` is "
            + type
            + ". Convert it, as `timestamp_millis` does.");
  }

  /** A row's time, which must leave room for a window around it. */
  static long timeAt(LongVector times, int row) {
    long time = times.values()[row];
    if (time > FARTHEST_MICROS || time < -FARTHEST_MICROS) {
      throw new SegueException(
          "the time "
              + times.value(row)
              + " is too far from the present to have a window. Filter such rows out.");
    }
    return time;
  }

  /** A constant length of time, in microseconds. */
  static long constantMicros(String role, Expression length, ExpressionCompiler compiler) {
    return micros(role, compiler.evaluateConstant(length).value());
  }

  /** A constant length of time that must be more than nothing. */
  static long positiveMicros(String role, Expression length, ExpressionCompiler compiler) {
    long micros = constantMicros(role, length, compiler);
    if (micros <= 0) {
      throw new SegueException("the " + role + " must be greater than zero");
    }
    return micros;
  }

  /** The microseconds in an interval, or in text such as {@code 5 minutes}. */
  static long micros(String role, @Nullable Object length) {
    try {
      if (length instanceof Period) {
        throw new SegueException(
            "the "
                + role
                + " must be a fixed length of time, which a month or a year is not. Use days, such as '30 days'.");
      }
      if (length instanceof Duration duration
          && duration.abs().compareTo(duration(FARTHEST_MICROS)) <= 0) {
        return Values.micros(duration);
      }
      if (length instanceof String text) {
        String stripped = text.strip();
        return stripped.startsWith("-")
            ? -Values.micros(Durations.parse(stripped.substring(1)))
            : Values.micros(Durations.parse(stripped));
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw notALength(role, length);
    }
    throw notALength(role, length);
  }

  static String format(long micros) {
    return "'" + Durations.format(duration(micros)) + "'";
  }

  private static Duration duration(long micros) {
    return Duration.of(micros, ChronoUnit.MICROS);
  }

  private static SegueException notALength(String role, @Nullable Object length) {
    return new SegueException(
        "the "
            + role
            + " must be a fixed length of time, such as '10 minutes' or '30 days', but it is `"
            + length
            + "`");
  }
}
