package dev.segue.operators.rank;

import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.KeyRepeats;
import dev.segue.spi.vector.RowRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Ranks the groups of a result that comes whole in each batch, as in {@code complete} mode, or of a
 * static table. It needs no state.
 */
final class TableTop extends Operator {
  private final GroupTop top;
  private final SortOrder order;
  private final List<RowRange> taken = new ArrayList<>();

  TableTop(GroupTop top, SortOrder order) {
    this.top = top;
    this.order = order;
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    taken.add(RowRange.of(rows));
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    if (taken.isEmpty()) {
      return;
    }
    Batch rows = RowRange.concatenate(top.schema(), taken);
    taken.clear();
    Candidates candidates = new Candidates(top, order, rows, top.group(rows, new KeyRepeats()));
    RankedRows first = new RankedRows();
    RankedOutput output = new RankedOutput(top);
    for (int group = 0; group < candidates.groupCount(); group++) {
      candidates.select(group, first);
      output.addAll(first, context);
    }
    output.flush(context);
  }
}
