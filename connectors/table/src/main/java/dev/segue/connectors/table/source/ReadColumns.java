package dev.segue.connectors.table.source;

import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableColumn;
import dev.segue.spi.vector.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that a source reads of a table, and those among them whose bounds it keeps. */
public final class ReadColumns {
  /**
   * Keeps the plan of a wide table with many files small. Row groups still have bounds for the
   * others.
   */
  private static final int MOST_BOUNDED = 24;

  private final List<TableColumn> all;
  private final int[] bounded;

  /** Keeps the bounds of the first few of some columns that have any. */
  public ReadColumns(List<TableColumn> all, List<Integer> bounded) {
    this.all = all;
    this.bounded =
        bounded.stream()
            .filter(
                index -> index >= 0 && index < all.size() && Values.isLong(all.get(index).type()))
            .distinct()
            .limit(MOST_BOUNDED)
            .mapToInt(Integer::intValue)
            .toArray();
  }

  /**
   * They have the job's names, and the table's ids, stored names and types. One that the table
   * lacks has no stored name.
   */
  public List<TableColumn> all() {
    return all;
  }

  /** The columns whose statistics {@link #boundsOf} asks for. */
  public List<TableColumn> bounded() {
    return Arrays.stream(bounded).mapToObj(all::get).toList();
  }

  /**
   * A file's bounds, given its {@link DataFile#constants}, and what its statistics say of a column.
   */
  public Bounds boundsOf(
      Map<Integer, @Nullable Object> constants,
      Function<TableColumn, Bounds.@Nullable Range> statistics) {
    List<Bounds.@Nullable Range> ranges = new ArrayList<>(bounded.length);
    for (int index : bounded) {
      TableColumn column = all.get(index);
      Object constant = constants.get(index);
      if (constant != null) {
        long value = Values.unbox(column.type(), constant);
        ranges.add(new Bounds.Range(value, value));
      } else {
        ranges.add(constants.containsKey(index) ? null : statistics.apply(column));
      }
    }
    return new Bounds(bounded, ranges);
  }

  /**
   * The order of reading: by the least value of a column, if one is named, and then as the rows
   * were added.
   */
  Comparator<DataFile> order(@Nullable String column) {
    int index = column == null ? -1 : TableColumn.schemaOf(all).find(column);
    return Comparator.<DataFile>comparingLong(
            file -> file.bounds().of(index).map(Bounds.Range::least).orElse(Long.MIN_VALUE))
        .thenComparingLong(DataFile::sequence)
        .thenComparing(DataFile::path);
  }
}
