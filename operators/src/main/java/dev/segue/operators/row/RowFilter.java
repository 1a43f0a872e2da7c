package dev.segue.operators.row;

import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** An operator that keeps some of each batch's rows. */
abstract class RowFilter extends Operator {
  /** Writes the numbers of the rows to keep, in order, and returns how many there are. */
  abstract int choose(Batch rows, int[] kept);

  @Override
  public final void process(int input, Batch rows, OperatorContext context) throws IOException {
    int[] kept = new int[rows.size()];
    int count = choose(rows, kept);
    context.emit(count == rows.size() ? rows : rows.select(kept, count));
  }
}
