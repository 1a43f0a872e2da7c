package dev.segue.execution.task;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.Serializable;
import java.util.function.Function;

/**
 * Computes a value straight from a source's rows.
 *
 * @param columns the source's
 */
public record SourceExpression(Expression value, StructType columns) implements Serializable {
  /** Compiles it. It is null for a row where it fails, since a filter may be there to drop that. */
  public Function<Batch, Vector> compile(Environment environment) {
    Kernel kernel = new ExpressionCompiler(columns, environment).compile(value);
    return rows -> {
      try {
        return kernel.evaluate(rows);
      } catch (SegueException e) {
        return rowByRow(kernel, rows);
      }
    };
  }

  private static Vector rowByRow(Kernel kernel, Batch rows) {
    VectorBuilder values = VectorBuilder.of(kernel.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      try {
        values.appendFrom(kernel.evaluate(rows.select(new int[] {row}, 1)), 0);
      } catch (SegueException e) {
        values.appendNull();
      }
    }
    return values.build();
  }
}
