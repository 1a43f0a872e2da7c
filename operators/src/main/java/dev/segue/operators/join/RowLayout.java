package dev.segue.operators.join;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * How one side's rows are stored. An entry's key is the row's key, its time, and its batch and
 * number there, so a key's rows lie in time order. Its value has only the columns that are needed
 * again.
 *
 * @param keyColumns the columns that are read back from the key: one for each of its parts, or none
 * @param timeColumn the column that is read back from the time, or -1
 * @param tracksMatches whether the value starts with whether the row has matched
 */
record RowLayout(
    JoinSide side,
    List<Integer> keyColumns,
    int timeColumn,
    ColumnSubset values,
    boolean tracksMatches) {
  /**
   * The layout for a side.
   *
   * @param read the columns that the condition reads of a pair
   */
  static RowLayout of(
      JoinSide side, BitSet read, boolean tracksMatches, Optional<StateLayout> stored) {
    StructType schema = side.input().schema();
    BitSet needed = (BitSet) side.used().clone();
    needed.or(read);
    side.reach().terms().stream()
        .flatMap(term -> term.find(Expression.ColumnReference.class).stream())
        .mapToInt(column -> schema.find(column.name()))
        .filter(column -> column >= 0)
        .forEach(needed::set);
    int time = side.time().column();
    boolean isPlainTime = time >= 0 && schema.type(time).isTimestamp();
    if (time >= 0) {
      needed.set(time, !isPlainTime);
    }
    List<Integer> keyColumns = keyColumnsOf(side);
    keyColumns.forEach(needed::clear);
    try {
      return new RowLayout(
          side,
          keyColumns,
          isPlainTime ? time : -1,
          ColumnSubset.of(schema, needed::get, List.of()).storedIn(side.side().toString(), stored),
          tracksMatches);
    } catch (SegueException e) {
      throw e.within("the " + side.side() + " side");
    }
  }

  StateTable table() {
    StructType schema = side.input().schema();
    List<Field> key = new ArrayList<>();
    side.keys()
        .forEach(
            part ->
                key.add(
                    new Field(
                        keyColumns.isEmpty()
                            ? "_key" + (key.size() + 1)
                            : schema.name(keyColumns.get(key.size())),
                        part.type())));
    int time = key.size();
    key.addAll(
        List.of(
            new Field("_time", Primitive.TIMESTAMP),
            new Field("_batch", Primitive.BIGINT),
            new Field("_row", Primitive.BIGINT)));
    StructType flag =
        tracksMatches ? StructType.of(new Field("_matched", Primitive.BOOLEAN)) : StructType.EMPTY;
    return new StateTable(
        tableName(),
        new StructType(key),
        flag.plus(values.schema().fields()),
        List.of(time),
        view());
  }

  private TableView view() {
    TableView view =
        TableView.of(
                TableView.Form.ENTRIES,
                tableName() + " row waits for matches",
                tableName() + " rows wait for matches",
                "is released")
            .hiding("_batch", "_row");
    return timeColumn < 0
        ? view.hiding("_time")
        : view.renaming("_time", side.input().schema().name(timeColumn));
  }

  String tableName() {
    return side.side().toString();
  }

  /** The columns in its values, for the {@link StateLayout}. */
  List<String> parts() {
    return values.parts(tableName());
  }

  /** A key holds a column's exact value unless it is cast, or has a zero whose sign is lost. */
  private static List<Integer> keyColumnsOf(JoinSide side) {
    StructType schema = side.input().schema();
    List<Integer> columns = new ArrayList<>();
    for (JoinCondition.Key key : side.keys()) {
      int column =
          key.of(side.side()) instanceof Expression.ColumnReference reference
              ? schema.find(reference.name())
              : -1;
      if (column < 0
          || key.type().isNested()
          || key.type().isFloating()
          || !StateTable.storedType(key.type())
              .equals(StateTable.storedType(schema.type(column)))) {
        return List.of();
      }
      columns.add(column);
    }
    return columns;
  }
}
