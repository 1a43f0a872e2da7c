package dev.segue.operators.aggregate.group;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Computes and gives some groups' columns. If the job keeps failed rows, it finds each of those by
 * halving.
 *
 * @param known for each group, what its accumulators finish from, starting with its keys
 * @param failed hears of the groups that were set aside
 */
public record GroupResults(
    Accumulators accumulators,
    Batch known,
    StructType keys,
    OperatorContext context,
    BatchConsumer failed) {
  public static void emit(
      Accumulators accumulators,
      Batch known,
      StructType keys,
      OperatorContext context,
      BatchConsumer failed)
      throws IOException {
    new GroupResults(accumulators, known, keys, context, failed).emit(0, known.size());
  }

  private void emit(int from, int to) throws IOException {
    int[] groups = Vectors.range(from, to);
    Batch part = groups.length == known.size() ? known : known.select(groups, groups.length);
    List<Vector> columns = new ArrayList<>(part.columns().subList(0, keys.size()));
    try {
      columns.addAll(accumulators.finish(groups, groups.length, part));
    } catch (SegueException e) {
      if (!context.keepsFailedRows() || e.isFatal()) {
        throw e;
      } else if (groups.length == 1) {
        context.reject(Rejection.FAILED, keys, part, e.detail());
        failed.accept(part);
      } else {
        emit(from, (from + to) / 2);
        emit((from + to) / 2, to);
      }
      return;
    }
    context.emit(new Batch(columns, groups.length));
  }
}
