package dev.segue.operators.rank;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.RowOrder;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;

/**
 * Runs before the exchange. Of the rows that are in time, it passes on those that are among the
 * first of their group in their own batch.
 */
final class Preselection extends Operator {
  private final GroupTop top;
  private final SortOrder order;

  Preselection(GroupTop top, SortOrder order) {
    this.top = top;
    this.order = order;
  }

  @Override
  public void process(int input, Batch given, OperatorContext context) throws IOException {
    // The order may throw, which must come before any row is set aside.
    Vector[] values = order.evaluate(given);
    Batch rows = top.inTime(given, context);
    RowOrder byValues = order.over(rows.size() == given.size() ? values : order.evaluate(rows));
    KeyedRows groups = top.group(rows);
    boolean[] stays = new boolean[rows.size()];
    for (int group = 0; group < groups.keyCount(); group++) {
      int end =
          top.limit().select(groups.rows(), groups.start(group), groups.start(group + 1), byValues);
      for (int index = groups.start(group); index < end; index++) {
        stays[groups.rows()[index]] = true;
      }
    }
    context.emit(rows.where(row -> stays[row]));
  }
}
