package dev.segue.operators.aggregate.group;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.NamedExpression;
import dev.segue.operators.ordering.ReadOrder;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.RowContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Slices are combined in order of time, not of arrival. So where an aggregate picks a row by its
 * arrival, rows carry that in two more columns, and the aggregate ranks them by it.
 */
public final class Arrival {
  static final List<Field> COLUMNS =
      List.of(new Field("#batch", Primitive.BIGINT), new Field("#row", Primitive.BIGINT));

  private final int width;
  private final RowContext context;

  public Arrival(StreamType input, RowContext context) {
    width = input.schema().size() + input.hidden().size();
    this.context = context;
  }

  public Batch stamp(Batch rows) {

    List<Vector> columns = new ArrayList<>(rows.columns().subList(0, width));
    columns.addAll(ReadOrder.of(rows.size(), context));
    return rows.withColumns(columns);
  }

  /** A call with the same result whatever the order of its rows, if this one has not. */
  static Optional<Expression.Call> ranked(Expression.Call call, StepContext context) {
    String name = FunctionCatalog.aggregateOf(call).orElseThrow().name();
    if (call.distinct() || !List.of("first", "last", "min_by", "max_by").contains(name)) {
      return Optional.empty();
    }
    // A mistake is reported in the user's own words.
    Measures.compile(List.of(call), StructType.EMPTY, context);
    List<Expression> arguments =
        ExpressionCompiler.over(context).expand(call.arguments()).stream()
            .map(NamedExpression::value)
            .toList();
    List<Expression> keys = new ArrayList<>();
    Expression isSkipped;
    if (name.endsWith("_by")) {
      keys.add(arguments.get(1));
      isSkipped = new Expression.Call("isnull", arguments.get(1));
    } else {
      isSkipped =
          ignoresNulls(arguments, context) ? new Expression.Call("isnull", arguments.get(0)) : null;
    }
    for (Field column : COLUMNS) {
      Expression place = new Expression.ColumnReference(column.name());
      // Of equals, `min_by` takes the last.
      keys.add(
          name.equals("min_by")
              ? new Expression.Call("-", new Expression.Literal(Primitive.INT, 0), place)
              : place);
    }
    Expression rank = structOf(keys);
    if (isSkipped != null) {
      rank =
          new Expression.Call("if", isSkipped, new Expression.Literal(Primitive.VOID, null), rank);
    }
    boolean takesLeast = name.equals("first") || name.equals("min_by");
    return Optional.of(
        new Expression.Call(
            takesLeast ? "min_by" : "max_by",
            List.of(arguments.get(0), rank),
            false,
            call.filter()));
  }

  private static boolean ignoresNulls(List<Expression> arguments, StepContext context) {
    return arguments.size() > 1
        && Objects.equals(
            ExpressionCompiler.over(context)
                .evaluateConstant(new Expression.Cast(arguments.get(1), Primitive.BOOLEAN, false))
                .value(),
            true);
  }

  private static Expression structOf(List<Expression> keys) {
    List<Expression> fields = new ArrayList<>();
    keys.forEach(key -> fields.add(new Expression.Alias(key, List.of("key" + fields.size()))));
    return new Expression.Call("struct", fields, false, null);
  }
}
