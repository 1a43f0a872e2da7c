package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.vector.LongVector;
import java.io.IOException;
import java.util.List;

/**
 * Windows of one size that start a slide apart. They tumble if the two are equal. All lengths are
 * in microseconds.
 */
public record FixedWindows(Expression time, long size, long slide, long offset)
    implements Windowing {
  private static final long MOST_WINDOWS_A_ROW = 100_000;

  static FixedWindows of(List<Expression> arguments, ExpressionCompiler compiler) {
    if (arguments.size() < 2 || arguments.size() > 4) {
      throw new SegueException("write it as `window(time, size[, slide[, offset]])`");
    }
    Expression time = WindowArguments.timestamp(arguments.get(0), compiler);
    long size = WindowArguments.positiveMicros("size", arguments.get(1), compiler);
    long slide =
        arguments.size() > 2
            ? WindowArguments.positiveMicros("slide", arguments.get(2), compiler)
            : size;
    long offset =
        arguments.size() > 3
            ? WindowArguments.constantMicros("offset", arguments.get(3), compiler)
            : 0;
    if (slide > size) {
      throw new SegueException(
          "the slide must not be longer than the size, or rows would fall between windows");
    }
    if (Math.abs(offset) >= slide) {
      throw new SegueException("the offset must be shorter than the slide");
    }
    if (size / slide > MOST_WINDOWS_A_ROW) {
      throw new SegueException(
          "each row would fall in "
              + size / slide
              + " windows, and the limit is "
              + MOST_WINDOWS_A_ROW
              + ". Use a longer slide.");
    }
    return new FixedWindows(time, size, slide, Math.floorMod(offset, slide));
  }

  @Override
  public Assigner newAssigner(ExpressionCompiler compiler) {
    Kernel kernel = compiler.compile(time);
    return (rows, out) -> assign((LongVector) kernel.evaluate(rows), rows.size(), out);
  }

  @Override
  public String layout() {
    return "window("
        + StateLayout.spell(time)
        + ", "
        + WindowArguments.format(size)
        + (slide == size && offset == 0 ? "" : ", " + WindowArguments.format(slide))
        + (offset == 0 ? "" : ", " + WindowArguments.format(offset))
        + ")";
  }

  private void assign(LongVector times, int count, Placements out) throws IOException {
    long lastStart = offset;
    for (int row = 0; row < count; row++) {
      if (times.isNull(row)) {
        continue;
      }
      long at = WindowArguments.timeAt(times, row);
      // Neighbouring rows mostly share a slide, which saves the division.
      if (at < lastStart || at >= lastStart + slide) {
        lastStart = at - Math.floorMod(at - offset, slide);
      }
      for (long start = lastStart; start + size > at; start -= slide) {
        out.place(row, start, start + size);
      }
    }
  }
}
