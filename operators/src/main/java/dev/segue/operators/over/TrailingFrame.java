package dev.segue.operators.over;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Frame;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A frame that ends at the current row.
 *
 * @param range whether it takes in the row's peers, and its extent is a time
 * @param extent how many rows or microseconds it reaches back, or {@link #UNBOUNDED}
 */
record TrailingFrame(boolean range, long extent) {
  static final long UNBOUNDED = Long.MAX_VALUE;

  static TrailingFrame of(@Nullable Frame frame, WindowOrder order, ExpressionCompiler compiler) {
    if (frame == null) {
      return new TrailingFrame(true, UNBOUNDED);
    }
    if (frame.end().side() != Frame.Side.CURRENT_ROW
        || frame.start().side() == Frame.Side.FOLLOWING) {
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
    return new TrailingFrame(frame.range(), extent);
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
    return position < Long.MIN_VALUE + extent ? Long.MIN_VALUE : position - extent;
  }

  /** The watermark from which no frame can hold a row of some time. */
  long expiryOf(long time) {
    boolean expires = isBounded() && (range || extent == 0);
    return expires && time < KeyValueStore.FINISH - extent ? time + extent : KeyValueStore.NEVER;
  }

  private static long micros(Expression.Literal length, WindowOrder order) {
    if (!order.rest().isEmpty()) {
      throw new SegueException(
          "a `range` frame with a length needs the event time alone as its order. Order by that, or use a `rows` frame.");
    }
    if (order.unitMicros() != WindowOrder.NO_UNIT) {
      long units =
          whole(length, "the order is a number, so a `range` frame reaches back a whole number");
      return units > UNBOUNDED / order.unitMicros()
          ? UNBOUNDED
          : Math.max(-1, units) * order.unitMicros();
    }
    if (!(length.value() instanceof Duration duration)) {
      throw new SegueException(
          "a `range` frame reaches back a fixed length of time, such as `interval 1 hour` or `interval 30 days`, but this one has `"
              + ExpressionPrinter.print(length)
              + "`");
    }
    return Values.micros(duration);
  }

  private static long whole(Expression.Literal length, String rule) {
    if (!length.type().isIntegral() || !(length.value() instanceof Number number)) {
      throw new SegueException(
          rule + ", but this one has `" + ExpressionPrinter.print(length) + "`");
    }
    return number.longValue();
  }
}
