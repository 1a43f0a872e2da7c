package dev.segue.connectors.table;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The least and greatest value of some columns of a file, as a {@code LongVector} stores them. */
public final class Bounds implements Serializable {
  public static final Bounds NONE = new Bounds(new int[0], List.of());

  private final int[] columns;
  private final long[] values;

  /** One column's bounds, which may be wider than its values. */
  public record Range(long least, long greatest) {}

  /** Takes the columns' positions, which all files share, and a range or null for each. */
  public Bounds(int[] columns, List<@Nullable Range> ranges) {
    this.columns = columns;
    values = new long[2 * columns.length];
    for (int i = 0; i < columns.length; i++) {
      Range range = ranges.get(i);
      // An empty range stands for an unknown one.
      values[2 * i] = range == null ? 1 : range.least();
      values[2 * i + 1] = range == null ? 0 : range.greatest();
    }
  }

  public Optional<Range> of(int column) {
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] == column && values[2 * i] <= values[2 * i + 1]) {
        return Optional.of(new Range(values[2 * i], values[2 * i + 1]));
      }
    }
    return Optional.empty();
  }
}
