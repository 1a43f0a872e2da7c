package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Consecutive rows of a batch. */
public record RowRange(Batch rows, int from, int to) {
  /** All of a batch's rows. */
  public static RowRange of(Batch rows) {
    return new RowRange(rows, 0, rows.size());
  }

  public int size() {
    return to - from;
  }

  public Batch toBatch() {
    return size() == rows.size() ? rows : rows.select(Vectors.range(from, to), size());
  }

  /** The rows of some ranges, one after another. A column that nothing reads stays a stand-in. */
  public static Batch concatenate(StructType columns, List<RowRange> ranges) {
    return ranges.size() == 1 ? ranges.get(0).toBatch() : copy(columns, ranges);
  }

  /** As {@link #concatenate}, with only the first columns, and always in arrays of their own. */
  public static Batch copy(StructType columns, List<RowRange> ranges) {
    int size = ranges.stream().mapToInt(RowRange::size).sum();
    List<Vector> joined = new ArrayList<>(columns.size());
    for (int column = 0; column < columns.size(); column++) {
      joined.add(concatenate(column, columns.type(column), ranges, size));
    }
    RowKinds.Builder kinds = new RowKinds.Builder();
    if (ranges.stream().anyMatch(range -> range.rows.kinds() != null)) {
      ranges.forEach(
          range ->
              IntStream.range(range.from, range.to)
                  .forEach(row -> kinds.appendFrom(range.rows, row)));
    }
    return new Batch(joined, size).withKinds(kinds.build());
  }

  private static Vector concatenate(int column, DataType type, List<RowRange> ranges, int size) {
    if (size > 0
        && ranges.stream().allMatch(range -> range.rows.column(column) instanceof NullVector)) {
      return new NullVector(size);
    }
    VectorBuilder values = VectorBuilder.of(type, size);
    if (values instanceof BytesBuilder text) {
      long bytes = 0;
      for (RowRange range : ranges) {
        bytes += RowSizes.of(range.rows.column(column), range.from, range.to);
      }
      text.expectBytes(bytes - (long) Long.BYTES * size);
    }
    for (RowRange range : ranges) {
      values.appendRange(range.rows.column(column), range.from, range.to);
    }
    return values.build();
  }
}
