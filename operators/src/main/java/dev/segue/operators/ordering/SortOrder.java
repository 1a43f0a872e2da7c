package dev.segue.operators.ordering;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.SortKey;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** An {@code orderBy}, compiled for one thread. */
public final class SortOrder {
  private final Key[] keys;

  private record Key(
      Expression.Ordering written, Kernel value, ValueOrder order, int direction, int nullSide) {}

  /** Compiles values, each of which may have a direction and a place for nulls. */
  public SortOrder(List<Expression> orderBy, ExpressionCompiler compiler) {
    keys = new Key[orderBy.size()];
    for (int index = 0; index < keys.length; index++) {
      Expression.Ordering ordering = orderingOf(orderBy.get(index));
      Kernel value = compiler.compile(ordering.value());
      keys[index] =
          new Key(
              ordering,
              value,
              Comparators.of(value.type()),
              ordering.descending() ? -1 : 1,
              ordering.nullsFirst() ? -1 : 1);
    }
  }

  /** An item of an {@code orderBy} with its defaults spelled out. */
  public static Expression.Ordering orderingOf(Expression item) {
    return item instanceof Expression.Ordering given
        ? given
        : new Expression.Ordering(item, false, true);
  }

  /** The values that some rows are sorted by. */
  public Vector[] evaluate(Batch rows) {
    Vector[] values = new Vector[keys.length];
    Arrays.setAll(values, index -> keys[index].value().evaluate(rows));
    return values;
  }

  /** The order of the rows for which {@link #evaluate} gave some values. */
  public RowOrder over(Vector[] values) {
    return (row, other) -> compare(values, row, values, other);
  }

  /** Writes bytes whose unsigned order is the rows'. They are part of the checkpoint format. */
  public void writeKey(Vector[] values, int row, ByteWriter out) {
    for (int index = 0; index < keys.length; index++) {
      int start = out.size();
      SortKey.write(values[index], row, out);
      boolean inverts =
          values[index].isNull(row) ? keys[index].nullSide() > 0 : keys[index].direction() < 0;
      // A value's leading byte stays as it is, between those of the nulls that come first and last.
      for (int at = values[index].isNull(row) ? start : start + 1;
          inverts && at < out.size();
          at++) {
        out.array()[at] ^= (byte) 0xff;
      }
    }
  }

  /** What decides the bytes of {@link #writeKey}. */
  public String layout() {
    return Arrays.stream(keys)
        .map(
            key ->
                StateLayout.spell(key.written())
                    + ": "
                    + (key.value().type() instanceof DecimalType decimal
                        ? decimal
                        : StateTable.storedType(key.value().type())))
        .collect(Collectors.joining("; ", "[", "]"));
  }

  /** Compares two rows, each given by what {@link #evaluate} gave for its batch. */
  public int compare(Vector[] values, int row, Vector[] others, int other) {
    for (int index = 0; index < keys.length; index++) {
      Key key = keys[index];
      boolean isNull = values[index].isNull(row);
      boolean otherIsNull = others[index].isNull(other);
      int order =
          isNull || otherIsNull
              ? key.nullSide() * Boolean.compare(isNull, otherIsNull)
              : key.direction()
                  * Integer.signum(key.order().compare(values[index], row, others[index], other));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
