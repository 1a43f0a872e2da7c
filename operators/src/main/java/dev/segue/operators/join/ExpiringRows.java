package dev.segue.operators.join;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.BytesVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The left side's new rows that this batch will evict from the current key group. Only the right
 * side's new rows could read them, so they wait as columns, and are stored only if those may match.
 */
final class ExpiringRows {
  /** Each batch of the right side costs a pass over the rows, so after this many all are stored. */
  private static final int MOST_PASSES = 8;

  /** A row with more pairs is stored untested, since the probe tests its pairs again. */
  private static final int MOST_TESTS = 4;

  private final @Nullable PairFilter residual;
  private final Pairs pairs = new Pairs();
  private final List<Part> parts = new ArrayList<>();
  private long latestExpiry = Long.MIN_VALUE;
  private int passes;

  /** A batch, and which of its rows are waiting. */
  private record Part(JoinRows rows, BitSet waiting) {}

  /** The residual must give the same result each time that it tests a pair. */
  ExpiringRows(@Nullable PairFilter residual) {
    this.residual = residual;
  }

  /** Takes the rows that pass a test. */
  void add(JoinRows rows, IntPredicate expires) {
    BitSet waiting = new BitSet(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (expires.test(row)) {
        waiting.set(row);
        latestExpiry = Math.max(latestExpiry, rows.expiry[row]);
      }
    }
    if (!waiting.isEmpty()) {
      parts.add(new Part(rows, waiting));
    }
  }

  long latestExpiry() {
    return latestExpiry;
  }

  /** Stores the rows that some of the right side's may match. */
  void storeMatching(JoinRows right, RowIndex index, RowStore store) {
    passes++;
    for (Part part : parts) {
      BitSet chosen = passes > MOST_PASSES ? part.waiting() : choose(part, right, index);
      if (!chosen.isEmpty()) {
        store.putAll(part.rows(), chosen::get);
        part.waiting().andNot(chosen);
      }
    }
    parts.removeIf(part -> part.waiting().isEmpty());
  }

  void clear() {
    parts.clear();
    latestExpiry = Long.MIN_VALUE;
    passes = 0;
  }

  private BitSet choose(Part part, JoinRows right, RowIndex index) {
    JoinRows left = part.rows();
    BytesVector keys = left.keys();
    BitSet chosen = new BitSet(left.size());
    for (int row = 0; row < left.size(); row++) {
      int key = part.waiting().get(row) ? index.find(keys, row) : -1;
      if (key >= 0) {
        pairUp(left, row, key, index, right, chosen);
      }
    }
    test(left, right, chosen);
    return chosen;
  }

  private void pairUp(
      JoinRows left, int row, int key, RowIndex index, JoinRows right, BitSet chosen) {
    int end = index.end(key, left.to[row]);
    int position = index.start(key, left.from[row]);
    for (int tests = 0;
        position < end && (position = index.next(position, end, left.time[row])) < end;
        tests++) {
      if (residual == null || tests == MOST_TESTS) {
        chosen.set(row);
        return;
      }
      int other = index.row(position++);
      if (pairs.add(row, other, left.bytes()[row] + right.bytes()[other])) {
        test(left, right, chosen);
      }
    }
  }

  private void test(JoinRows left, JoinRows right, BitSet chosen) {
    if (residual == null || pairs.size() == 0) {
      return;
    }
    try {
      residual.retain(pairs, left.batch, right.batch);
    } catch (SegueException expected) {
      // All these rows are stored, so that the probe finds the pair that fails.
    }
    for (int pair = 0; pair < pairs.size(); pair++) {
      chosen.set(pairs.left(pair));
    }
    pairs.clear();
  }
}
