package dev.segue.operators.rank;

import dev.segue.operators.ordering.RowOrder;

/**
 * How many rows of a group stay: the first {@code n}, and perhaps all that tie with the last of
 * those.
 */
record Limit(int n, boolean ties) {
  /** The candidates for a place that are collected before the worst are dropped. */
  private static final int LEAST_SLACK = 16;

  /** Whether the row at an index of a group's order stays, given that all before it do. */
  boolean keeps(int index, boolean tiesWithPrevious) {
    return index < n || (ties && index > 0 && tiesWithPrevious);
  }

  /**
   * Moves the row numbers that stay to the start of a range, in order, and returns their end. The
   * range is in read order.
   */
  int select(int[] rows, int from, int to, RowOrder order) {
    if (n == 1 && !ties && from < to) {
      for (int next = from + 1; next < to; next++) {
        rows[from] = order.compare(rows[next], rows[from]) < 0 ? rows[next] : rows[from];
      }
      return from + 1;
    }
    int end = from;
    int bar = -1;
    long room = 2L * n + LEAST_SLACK;
    for (int next = from; next < to && n > 0; next++) {
      if (bar < 0 || order.compare(rows[next], bar) < (ties ? 1 : 0)) {
        rows[end++] = rows[next];
      }
      if (end - from == room) {
        end = trim(rows, from, end, order);
        bar = rows[end - 1];
        room = 2L * (end - from) + LEAST_SLACK;
      }
    }
    return trim(rows, from, end, order);
  }

  private int trim(int[] rows, int from, int to, RowOrder order) {
    order.sort(rows, from, to);
    int end = from + Math.min(n, to - from);
    while (ties && end < to && order.compare(rows[end - 1], rows[end]) == 0) {
      end++;
    }
    return end;
  }
}
