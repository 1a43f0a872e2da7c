package dev.segue.planner.graph;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.type.StructType;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Replaces the columns of an expression without changing what it means. */
public final class Substitution {
  private Substitution() {}

  /**
   * An expression that no longer depends on which columns there are, or on what they are called:
   * its stars are spelled out, and its structs' fields are named.
   */
  public static Expression prepare(Expression value, StructType visible) {
    return Stars.expand(value, visible)
        .transform(
            node ->
                node instanceof Expression.Call call
                        && (call.name().equals("struct") || call.name().equals("arrays_zip"))
                    ? call.mapChildren(Substitution::keepingName)
                    : node);
  }

  /** A prepared expression with some columns, by their spelling there, replaced. */
  public static Expression apply(Expression value, Map<String, Expression> replacements) {
    return value.transform(
        node ->
            node instanceof Expression.ColumnReference column
                ? replacements.getOrDefault(column.name(), node)
                : node);
  }

  /** The columns that an expression names. */
  public static BitSet columnsOf(Expression expression, StructType columns) {
    BitSet read = new BitSet();
    for (Expression.ColumnReference column : expression.find(Expression.ColumnReference.class)) {
      int index = columns.find(column.name());
      if (index >= 0) {
        read.set(index);
      }
    }
    return read;
  }

  private static Expression keepingName(Expression field) {
    return field instanceof Expression.ColumnReference column
        ? new Expression.Alias(column, List.of(column.name()))
        : field;
  }
}
