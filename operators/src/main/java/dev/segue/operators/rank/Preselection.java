package dev.segue.operators.rank;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.RowOrder;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.Vector;
import java.io.IOException;

/**
 * Runs before the exchange, where a row that is late or whose order fails can be set aside. Unless
 * all rows are needed, it passes on only those that are among the first of their group in their own
 * batch.
 */
final class Preselection extends Operator {
  /** After a batch of which nearly all rows stay, so many pass untried. */
  private static final int BATCHES_UNTRIED = 15;

  private final GroupTop top;
  private final SortOrder order;

  private final boolean passesAll;
  private final KeyRepeats repeats = new KeyRepeats();
  private int untried;

  Preselection(GroupTop top, SortOrder order, boolean passesAll) {
    this.passesAll = passesAll;
    this.top = top;
    this.order = order;
  }

  @Override
  public void process(int input, Batch given, OperatorContext context) throws IOException {
    // The order may throw, which must come before any row is set aside.
    Vector[] values = order.evaluate(given);
    Batch rows = top.inTime(given, context);
    if (passesAll || untried > 0) {
      untried = Math.max(0, untried - 1);
      context.emit(rows);
      return;
    }
    Batch first =
        select(rows, order.over(rows.size() == given.size() ? values : order.evaluate(rows)));
    untried = first.size() > rows.size() - rows.size() / 8 ? BATCHES_UNTRIED : 0;
    context.emit(first);
  }

  private Batch select(Batch rows, RowOrder byValues) {
    KeyedRows groups = top.group(rows, repeats);
    boolean[] stays = new boolean[rows.size()];
    for (int group = 0; group < groups.keyCount(); group++) {
      int end = groups.start(group + 1);
      if (end - groups.start(group) > top.limit().n()) {
        end = top.limit().select(groups.rows(), groups.start(group), end, byValues);
      }
      for (int index = groups.start(group); index < end; index++) {
        stays[groups.rows()[index]] = true;
      }
    }
    return rows.where(row -> stays[row]);
  }
}
