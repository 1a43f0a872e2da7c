package dev.segue.spi.vector;

import org.jspecify.annotations.Nullable;

/**
 * Where a batch's rows were read.
 *
 * @param lane a file's path, or a topic and partition
 * @param unit what the positions count, such as lines, rows or offsets, in the singular
 * @param positions each row's position, if the reader was asked for them
 * @param source the name of the stream
 * @param split the place of their split among the stream's splits of the batch
 */
public record Origin(
    String lane, String unit, long @Nullable [] positions, String source, int split) {
  /** An origin as a reader gives it. The engine adds the rest. */
  public Origin(String lane, String unit, long @Nullable [] positions) {
    this(lane, unit, positions, "", 0);
  }

  /** A row's place, for people: {@code in/a.json, line 3}. */
  public String describe(int row) {
    return positions == null ? lane : lane + ", " + unit + " " + positions[row];
  }

  Origin select(int[] rows, int count) {
    if (positions == null) {
      return this;
    }
    long[] selected = new long[count];
    for (int i = 0; i < count; i++) {
      selected[i] = positions[rows[i]];
    }
    return new Origin(lane, unit, selected, source, split);
  }
}
