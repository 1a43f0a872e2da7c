package dev.segue.operators.over;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.EpochNumbers;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Frame;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A frame that ends at the current row.
 *
 * @param range whether it takes in the row's peers, and its extent is a time
 * @param extent how many rows or microseconds it reaches back, or {@link #UNBOUNDED}
 * @param months how many months it reaches back, or 0. The extent is then the most that those can
 *     be
 */
record TrailingFrame(boolean range, long extent, long months) {
  static final long UNBOUNDED = Long.MAX_VALUE;
  private static final long LONGEST_MONTH = Values.micros(Duration.ofDays(31));

  private TrailingFrame(boolean range, long extent) {
    this(range, extent, 0);
  }

  static TrailingFrame of(@Nullable Frame frame, WindowOrder order, ExpressionCompiler compiler) {
    if (frame == null) {
      return new TrailingFrame(true, UNBOUNDED);
    }
    if (!isCurrentRow(frame.end(), compiler) || frame.start().side() == Frame.Side.FOLLOWING) {
      throw new SegueException(
              "a frame must end at the current row, but this one is `" + frame + "`.")
          .withNote("End it with `and current row`. For an earlier row's value, use `lag`.");
    }
    Expression offset = frame.start().offset();
    if (offset == null) {
      return new TrailingFrame(
          frame.range(), frame.start().side() == Frame.Side.PRECEDING ? UNBOUNDED : 0);
    }
    Expression.Literal length = compiler.evaluateConstant(offset);
    long extent =
        frame.range()
            ? micros(length, order)
            : whole(length, "a `rows` frame reaches back a whole number of rows");
    if (extent < 0) {
      throw new SegueException(
          "a frame cannot reach back by `"
              + ExpressionPrinter.print(length)
              + "`, which is negative");
    }
    return new TrailingFrame(
        frame.range(),
        extent,
        length.value() instanceof Period period ? period.toTotalMonths() : 0);
  }

  boolean isBounded() {
    return extent != UNBOUNDED;
  }

  /** Whether times decide which rows it holds. Otherwise it counts rows, or groups of peers. */
  boolean measuresTime() {
    return range && extent > 0 && isBounded();
  }

  /** The least position in the frame of a row at a position. */
  long startAt(long position) {
    if (!isBounded() || position < Long.MIN_VALUE + extent) {
      return Long.MIN_VALUE;
    }
    return months == 0
        ? position - extent
        : Values.micros(
            Values.instant(position).atOffset(ZoneOffset.UTC).minusMonths(months).toInstant());
  }

  /** The watermark from which no frame can hold a row of some time. */
  long expiryOf(long time) {
    boolean expires = isBounded() && (range || extent == 0);
    return expires && time < KeyValueStore.FINISH - extent ? time + extent : KeyValueStore.NEVER;
  }

  private static boolean isCurrentRow(Frame.Bound bound, ExpressionCompiler compiler) {
    Object offset =
        bound.offset() == null ? null : compiler.evaluateConstant(bound.offset()).value();
    return bound.side() == Frame.Side.CURRENT_ROW
        || Objects.equals(offset, 0)
        || Objects.equals(offset, 0L)
        || Objects.equals(offset, Duration.ZERO);
  }

  private static long micros(Expression.Literal length, WindowOrder order) {
    if (!order.rest().isEmpty()) {
      throw new SegueException(
          "a `range` frame with a length needs the event time alone as its order. Order by that, or use a `rows` frame.");
    }
    if (order.unitMicros() != EpochNumbers.NO_UNIT) {
      long units =
          whole(length, "the order is a number, so a `range` frame reaches back a whole number");
      return extentOf(units, order.unitMicros());
    }
    if (length.value() instanceof Period period && order.windowMicros() == 0) {
      return extentOf(period.toTotalMonths(), LONGEST_MONTH);
    }
    if (!(length.value() instanceof Duration duration)) {
      throw new SegueException(
          "a `range` frame reaches back a length of time, such as `interval 1 hour` or `interval 30 days`, but this one has `"
              + ExpressionPrinter.print(length)
              + "`");
    }
    return Values.micros(duration);
  }

  private static long extentOf(long units, long unitMicros) {
    return units > UNBOUNDED / unitMicros ? UNBOUNDED : Math.max(-1, units) * unitMicros;
  }

  private static long whole(Expression.Literal length, String rule) {
    if (!length.type().isIntegral() || !(length.value() instanceof Number number)) {
      throw new SegueException(
          rule + ", but this one has `" + ExpressionPrinter.print(length) + "`");
    }
    return number.longValue();
  }
}
