package dev.segue.expressions.function.nested;

import dev.segue.expressions.kernel.Closure;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts arrays by a lambda, with the comparisons of {@link Elements#sort}. Merges of one depth
 * advance side by side, so that the lambda runs on many pairs at once.
 */
final class LambdaSort {
  private static final int MOST_PAIRS = 1024;

  private final KernelCall rows;
  private final Closure lambda;
  private final Elements sorted;
  private final int[] scratch;

  LambdaSort(KernelCall rows, Closure lambda) {
    this.rows = rows;
    this.lambda = lambda;
    sorted = Elements.of(rows.argument(0));
    scratch = new int[sorted.positions().length];
  }

  Vector sort() {
    int[] offsets = sorted.offsets();
    List<Merge> wholes = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      addMerge(row, offsets[row], offsets[row + 1], wholes);
    }
    sort(wholes);
    return new ArrayVector(
        rows.type(), rows.size(), offsets, sorted.select(rows.elements(0)), rows.nulls());
  }

  private void sort(List<Merge> merges) {
    for (int first = 0; first < merges.size(); first += MOST_PAIRS) {
      List<Merge> open =
          new ArrayList<>(merges.subList(first, Math.min(merges.size(), first + MOST_PAIRS)));
      List<Merge> halves = new ArrayList<>();
      for (Merge merge : open) {
        addMerge(merge.row, merge.left, merge.middle, halves);
        addMerge(merge.row, merge.middle, merge.end, halves);
      }
      sort(halves);
      open.forEach(Merge::begin);
      while (!open.isEmpty()) {
        advance(open);
      }
    }
  }

  private void addMerge(int row, int from, int to, List<Merge> into) {
    if (to - from > 1) {
      into.add(new Merge(row, from, to));
    }
  }

  /** Takes each merge one comparison further, and removes those that end. */
  private void advance(List<Merge> open) {
    int count = open.size();
    int[] owners = new int[count];
    int[] rights = new int[count];
    int[] lefts = new int[count];
    for (int i = 0; i < count; i++) {
      Merge merge = open.get(i);
      owners[i] = merge.row;
      rights[i] = sorted.positions()[merge.right];
      lefts[i] = scratch[merge.left];
    }
    Vector elements = rows.elements(0);
    LongVector orders =
        (LongVector)
            lambda.apply(
                rows, owners, elements.select(rights, count), elements.select(lefts, count));
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long order =
          orders.isNull(i)
              ? rows.fail(owners[i], "the lambda gave null, which is no order")
              : orders.values()[i];
      if (open.get(i).take(order < 0)) {
        open.set(kept++, open.get(i));
      }
    }
    open.subList(kept, count).clear();
  }

  /** Joins the sorted halves of a range. The left one waits in the scratch space. */
  private final class Merge {
    private final int row;
    private final int middle;
    private final int end;
    private int left;
    private int right;

    Merge(int row, int from, int to) {
      this.row = row;
      middle = (from + to) >>> 1;
      end = to;
      left = from;
      right = middle;
    }

    void begin() {
      System.arraycopy(sorted.positions(), left, scratch, left, middle - left);
    }

    /** Places one element, and says whether there is more to compare. */
    boolean take(boolean fromRight) {
      int[] positions = sorted.positions();
      int next = left + right - middle;
      positions[next] = fromRight ? positions[right++] : scratch[left++];
      if (right == end) {
        System.arraycopy(scratch, left, positions, next + 1, middle - left);
      }
      return left < middle && right < end;
    }
  }
}
