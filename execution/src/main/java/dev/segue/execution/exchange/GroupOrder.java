package dev.segue.execution.exchange;

import java.util.Arrays;

/**
 * A batch's rows in the order of their key groups. Those of one group stay in read order.
 *
 * @param firsts where each group's rows start, and last where all end
 */
record GroupOrder(int[] rows, int[] firsts) {
  /** Sorts by counting. */
  static GroupOrder of(int[] groupOfRow, int groups) {
    int[] firsts = new int[groups + 1];
    for (int group : groupOfRow) {
      firsts[group + 1]++;
    }
    for (int group = 0; group < groups; group++) {
      firsts[group + 1] += firsts[group];
    }
    int[] next = firsts.clone();
    int[] rows = new int[groupOfRow.length];
    for (int row = 0; row < rows.length; row++) {
      rows[next[groupOfRow[row]]++] = row;
    }
    return new GroupOrder(rows, firsts);
  }

  /** The rows of the groups from one up to another. */
  int[] rowsOf(int firstGroup, int endGroup) {
    return Arrays.copyOfRange(rows, firsts[firstGroup], firsts[endGroup]);
  }
}
