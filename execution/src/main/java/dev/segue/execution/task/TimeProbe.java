package dev.segue.execution.task;

import dev.segue.expressions.Environment;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.Kernel;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.Vector;
import dev.segue.model.vector.VectorBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Function;

/**
 * Computes a watermark's event time straight from a source's rows.
 *
 * @param watermark the watermark's key
 * @param columns the source's
 */
public record TimeProbe(String watermark, Expression time, StructType columns, Duration maxAhead)
    implements Serializable {
  /**
   * Compiles it. A row whose time cannot be computed has none, since a filter may be there to drop
   * it.
   */
  public Function<Batch, Vector> compile(Environment environment) {
    Kernel kernel = new ExpressionCompiler(columns, environment).compile(time);
    return rows -> {
      try {
        return kernel.evaluate(rows);
      } catch (SegueException e) {
        return rowByRow(kernel, rows);
      }
    };
  }

  private static Vector rowByRow(Kernel kernel, Batch rows) {
    VectorBuilder times = VectorBuilder.of(kernel.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      try {
        times.appendFrom(kernel.evaluate(rows.select(new int[] {row}, 1)), 0);
      } catch (SegueException e) {
        times.appendNull();
      }
    }
    return times.build();
  }
}
