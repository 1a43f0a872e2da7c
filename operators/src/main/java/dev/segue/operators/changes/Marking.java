package dev.segue.operators.changes;

import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.RowKinds;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Marks the rows that meet {@code deleteWhen} as deletes. */
final class Marking extends Operator {
  private final @Nullable Kernel deletes;

  Marking(@Nullable Kernel deletes) {
    this.deletes = deletes;
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    context.emit(mark(rows));
  }

  Batch mark(Batch rows) {
    if (deletes == null) {
      return rows;
    }
    LongVector meets = (LongVector) deletes.evaluate(rows);
    RowKinds.Builder kinds = new RowKinds.Builder();
    for (int row = 0; row < rows.size(); row++) {
      if (!meets.isNull(row) && meets.values()[row] != 0) {
        kinds.delete();
      } else {
        kinds.put();
      }
    }
    return rows.withKinds(kinds.build());
  }
}
