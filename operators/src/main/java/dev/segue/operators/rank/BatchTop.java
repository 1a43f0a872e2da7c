package dev.segue.operators.rank;

import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the first of all the rows that it takes, in order. They keep their hidden columns and their
 * origin.
 */
final class BatchTop extends Operator {
  private final int most;
  private final SortOrder order;
  private final List<Candidate> candidates = new ArrayList<>();

  /** The last of the best rows so far, once there are enough. Only a row before it matters. */
  private @Nullable Candidate bar;

  /** A row that may be among the first, with its batch's sort keys. */
  private record Candidate(Batch rows, Vector[] keys, int row) {}

  BatchTop(int most, SortOrder order) {
    this.most = most;
    this.order = order;
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    Vector[] values = order.evaluate(rows);
    for (int row = 0; row < rows.size() && most > 0; row++) {
      if (bar == null || order.compare(values, row, bar.keys(), bar.row()) < 0) {
        candidates.add(new Candidate(rows, values, row));
      }
    }
    if (candidates.size() > 2L * most) {
      trim();
    }
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    trim();
    for (int from = 0; from < candidates.size(); ) {
      Batch rows = candidates.get(from).rows();
      int to = from + 1;
      while (to < candidates.size()
          && to - from < Batch.ROWS
          && candidates.get(to).rows().equals(rows)) {
        to++;
      }
      context.emit(
          rows.select(
              candidates.subList(from, to).stream().mapToInt(Candidate::row).toArray(), to - from));
      from = to;
    }
    candidates.clear();
    bar = null;
  }

  private void trim() {
    candidates.sort((a, b) -> order.compare(a.keys(), a.row(), b.keys(), b.row()));
    if (candidates.size() >= most && most > 0) {
      candidates.subList(most, candidates.size()).clear();
      bar = candidates.get(most - 1);
    }
  }
}
