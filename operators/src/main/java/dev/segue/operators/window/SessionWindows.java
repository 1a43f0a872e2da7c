package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each row a window from its time to a gap later. The receiver merges those that touch.
 *
 * @param gap an interval, or text such as {@code 5 minutes}; a row whose own gap is null or not
 *     positive is in no session
 * @param gapLayout the gap in one spelling
 */
public record SessionWindows(Expression time, Expression gap, String gapLayout)
    implements Windowing {
  static SessionWindows of(List<Expression> arguments, ExpressionCompiler compiler) {
    if (arguments.size() != 2) {
      throw new SegueException("write it as `session_window(time, gap)`");
    }
    Expression time = WindowArguments.timestamp(arguments.get(0), compiler);
    Expression gap = arguments.get(1);
    if (gap.find(Expression.ColumnReference.class).isEmpty()) {
      long micros = WindowArguments.positiveMicros("gap", gap, compiler);
      return new SessionWindows(
          time,
          new Expression.Literal(
              IntervalType.DAY_TO_SECOND, Duration.of(micros, ChronoUnit.MICROS)),
          WindowArguments.format(micros));
    }
    DataType type = compiler.compile(gap).type();
    if (!IntervalType.isDayTime(type) && type != Primitive.STRING) {
      throw new SegueException(
          "the gap must be an interval of a fixed length, or text such as '5 minutes', but it is "
              + type);
    }
    return new SessionWindows(time, gap, StateLayout.spell(gap));
  }

  @Override
  public Assigner newAssigner(ExpressionCompiler compiler) {
    Kernel timeKernel = compiler.compile(time);
    Kernel gapKernel = compiler.compile(gap);
    return (rows, out) -> {
      LongVector times = (LongVector) timeKernel.evaluate(rows);
      LongVector gaps = asIntervals(gapKernel.evaluate(rows));
      for (int row = 0; row < rows.size(); row++) {
        if (!times.isNull(row) && !gaps.isNull(row) && gaps.values()[row] > 0) {
          long start = WindowArguments.timeAt(times, row);
          out.place(row, start, start + Math.min(gaps.values()[row], Long.MAX_VALUE / 2));
        }
      }
    };
  }

  @Override
  public String layout() {
    return "session_window(" + StateLayout.spell(time) + ", " + gapLayout + ")";
  }

  private static LongVector asIntervals(Vector gaps) {
    if (!(gaps instanceof BytesVector texts)) {
      return (LongVector) gaps;
    }
    Map<String, Long> parsed = new HashMap<>();
    long[] micros = new long[texts.size()];
    for (int row = 0; row < micros.length; row++) {
      if (!texts.isNull(row)) {
        micros[row] =
            parsed.computeIfAbsent(
                texts.string(row), text -> WindowArguments.micros("session's gap", text));
      }
    }
    return new LongVector(IntervalType.DAY_TO_SECOND, micros.length, micros, texts.nulls());
  }
}
