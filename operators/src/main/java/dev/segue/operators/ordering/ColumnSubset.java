package dev.segue.operators.ordering;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some of a stream's columns, such as those that a step must store because something reads them.
 *
 * <p>A column that was once stored keeps its place. While the stream has it, it is still filled, so
 * that an edit can be undone. Otherwise it is retired, and holds nulls.
 */
public final class ColumnSubset {
  private static final int RETIRED = -1;
  private static final String FILLED_MARK = " has ";
  private static final String RETIRED_MARK = " had ";

  private final StructType all;
  private final StructType schema;
  private final int[] chosen;
  private final List<Expression> surplus;

  private ColumnSubset(StructType all, StructType schema, int[] chosen, List<Expression> surplus) {
    this.all = all;
    this.schema = schema;
    this.chosen = chosen;
    this.surplus = surplus;
  }

  /** The columns that pass a test, and those that some expressions name. */
  public static ColumnSubset of(StructType all, IntPredicate isUsed, List<Expression> reads) {
    Set<Integer> read =
        reads.stream()
            .flatMap(
                value -> Stars.expand(value, all).find(Expression.ColumnReference.class).stream())
            .map(column -> all.find(column.name()))
            .collect(Collectors.toSet());
    int[] chosen = IntStream.range(0, all.size()).filter(isUsed.or(read::contains)).toArray();
    return new ColumnSubset(
        all,
        new StructType(Arrays.stream(chosen).mapToObj(all.fields()::get).toList()),
        chosen,
        List.of());
  }

  /**
   * These columns in the form that a table's rows have, if any were stored. It throws if those lack
   * one.
   *
   * @param table what {@link #parts} was given
   */
  public ColumnSubset storedIn(String table, Optional<StateLayout> stored) {
    if (stored.isEmpty()) {
      return this;
    }
    List<Field> fields = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    List<Expression> unneeded = new ArrayList<>();
    for (String part : stored.get().parts()) {
      boolean isFilled = part.startsWith(table + FILLED_MARK);
      if (isFilled || part.startsWith(table + RETIRED_MARK)) {
        Field old =
            TypeParser.parseSchema(part.substring((table + FILLED_MARK).length())).fields().get(0);
        int column = isFilled ? all.find(old.name()) : RETIRED;
        boolean isNeeded = column != RETIRED && placeOf(column) >= 0;
        boolean stays =
            isNeeded
                || (column != RETIRED
                    && StateTable.storedType(all.type(column))
                        .equals(StateTable.storedType(old.type())));
        fields.add(stays ? all.fields().get(column) : old);
        sources.add(stays ? column : RETIRED);
        if (stays && !isNeeded) {
          unneeded.add(new Expression.ColumnReference(all.name(column)));
        }
      }
    }
    for (int column : chosen) {
      if (!sources.contains(column)) {
        throw notStored(all.name(column));
      }
    }
    return new ColumnSubset(
        all,
        new StructType(fields),
        sources.stream().mapToInt(Integer::intValue).toArray(),
        unneeded);
  }

  /** The error for an edit that needs a column of rows which were stored without it. */
  public static SegueException notStored(String column) {
    return new SegueException(
            "the job now needs the column `"
                + column
                + "`, but the rows in the checkpoint were stored without it.")
        .withNote(
            "Use it before this step or do without it, or start again with a new checkpoint.");
  }

  public StructType schema() {
    return schema;
  }

  /**
   * The columns that it has only because earlier runs stored them. The step must say that it reads
   * these.
   */
  public List<Expression> surplus() {
    return surplus;
  }

  /** The columns of a table, as parts of its step's layout. */
  public List<String> parts(String table) {
    return IntStream.range(0, chosen.length)
        .mapToObj(
            place ->
                table
                    + (chosen[place] == RETIRED ? RETIRED_MARK : FILLED_MARK)
                    + StructType.of(schema.fields().get(place)).toDdl())
        .toList();
  }

  /** The place in the subset of one of the stream's columns, or -1. */
  public int placeOf(int column) {
    for (int place = 0; place < chosen.length; place++) {
      if (chosen[place] == column) {
        return place;
      }
    }
    return -1;
  }

  /** These columns of the stream's rows, followed by some others. */
  public Batch narrow(Batch rows, Vector... more) {
    List<Vector> columns = new ArrayList<>(chosen.length + more.length);
    for (int column : chosen) {
      columns.add(
          column == RETIRED
              ? Vectors.nulls(schema.type(columns.size()), rows.size())
              : rows.column(column));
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
      if (chosen[place] != RETIRED) {
        columns.set(chosen[place], rows.column(place));
      }
    }
    return new Batch(columns, rows.size());
  }
}
