package dev.segue.operators.ordering;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some of a stream's columns, such as those that a step must store because something reads them.
 */
public final class ColumnSubset {
  private final StructType all;
  private final int[] chosen;

  private ColumnSubset(StructType all, int[] chosen) {
    this.all = all;
    this.chosen = chosen;
  }

  /** The columns that pass a test, and those that some expressions name. */
  public static ColumnSubset of(StructType all, IntPredicate isUsed, List<Expression> reads) {
    Set<Integer> read =
        reads.stream()
            .flatMap(
                value -> Stars.expand(value, all).find(Expression.ColumnReference.class).stream())
            .map(column -> all.find(column.name()))
            .collect(Collectors.toSet());
    return new ColumnSubset(
        all, IntStream.range(0, all.size()).filter(isUsed.or(read::contains)).toArray());
  }

  public StructType schema() {
    return new StructType(Arrays.stream(chosen).mapToObj(all.fields()::get).toList());
  }

  /** The place in the subset of one of the stream's columns. */
  public int placeOf(int column) {
    return Arrays.binarySearch(chosen, column);
  }

  /** These columns of the stream's rows, followed by some others. */
  public Batch narrow(Batch rows, Vector... more) {
    List<Vector> columns = new ArrayList<>(chosen.length + more.length);
    for (int column : chosen) {
      columns.add(rows.column(column));
    }
    Collections.addAll(columns, more);
    return new Batch(columns, rows.size());
  }

  /**
   * The stream's rows, from a batch that starts with these columns. Each other column is a
   * stand-in.
   */
  public Batch widen(Batch rows) {
    List<Vector> columns =
        new ArrayList<>(Collections.nCopies(all.size(), new NullVector(rows.size())));
    for (int place = 0; place < chosen.length; place++) {
      columns.set(chosen[place], rows.column(place));
    }
    return new Batch(columns, rows.size());
  }

  /**
   * The names, for a state's layout. Types alone would not show that one column has taken another's
   * place.
   */
  public String layout() {
    return String.join(", ", schema().names()).toLowerCase(Locale.ROOT);
  }
}
