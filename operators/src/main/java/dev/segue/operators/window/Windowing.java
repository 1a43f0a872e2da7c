package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** How rows fall into windows of time. */
public sealed interface Windowing permits FixedWindows, SessionWindows {

  /** Finds rows' windows, for one thread. */
  @FunctionalInterface
  interface Assigner {
    /** Gives each row's windows, in the order of the rows. A row with no time has none. */
    void assign(Batch rows, Placements out) throws IOException;
  }

  /** Takes the windows that rows fall in. */
  @FunctionalInterface
  interface Placements {
    void place(int row, long start, long end) throws IOException;
  }

  /** The type of a window's column. */
  static StructType typeOver(DataType time) {
    return StructType.of(new Field("start", time), new Field("end", time));
  }

  /** What gives a row's timestamp. */
  Expression time();

  Assigner newAssigner(ExpressionCompiler compiler);

  /** The call with its lengths resolved. */
  String layout();

  static boolean isWindow(Expression.Call call) {
    return call.name().equals("window") || call.name().equals("session_window");
  }

  static Windowing of(Expression.Call call, ExpressionCompiler compiler) {
    try {
      if (call.distinct() || call.filter() != null) {
        throw new SegueException("a window takes neither `distinct` nor `filter`");
      }
      return call.name().equals("window")
          ? FixedWindows.of(call.arguments(), compiler)
          : SessionWindows.of(call.arguments(), compiler);
    } catch (SegueException e) {
      throw e.within("in `" + ExpressionPrinter.print(call) + "`");
    }
  }
}
