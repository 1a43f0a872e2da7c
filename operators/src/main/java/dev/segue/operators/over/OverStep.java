package dev.segue.operators.over;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.operators.ordering.PartitionKeys;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.WindowDefinition;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Adds the results of functions that share a window's partitions and order. {@link OverExpansion}
 * writes this step.
 */
public final class OverStep extends StepDefinition<OverStep.Properties> {
  static final String NAME = "over";

  public record Properties(
      @Property(value = "Functions with `over`, by column name.", fixed = true)
          Map<String, Expression> columns,
      @Property("A column that orders the rows which tie.") @Nullable ColumnName ties) {
    public Properties {
      if (columns.isEmpty()
          || !columns.values().stream().allMatch(Expression.Over.class::isInstance)
          || columns.values().stream()
                  .map(over -> withoutFrame(((Expression.Over) over).window()))
                  .distinct()
                  .count()
              > 1) {
        throw new SegueException(
            "it takes functions over one window. Write them in a `withColumn`, which takes any.");
      }
    }
  }

  public OverStep() {
    super(NAME, Properties.class, "");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    FinalRows.require(context.input(), context);
    StructType schema = context.input().schema();
    List<Expression.Over> calls =
        properties.columns().values().stream().map(Expression.Over.class::cast).toList();
    WindowDefinition window = calls.get(0).window();
    WindowOrder order = WindowOrder.of(window, properties.ties(), context.input());
    StructType keys = PartitionKeys.typeOf(window.partitionBy(), ExpressionCompiler.over(context));
    Supplier<WindowEvaluator> functions =
        () -> new WindowEvaluator(calls, order, schema, context.environment());
    List<DataType> types = functions.get().types();

    List<Expression> arguments = new ArrayList<>(order.reads(schema));
    calls.forEach(call -> arguments.add(call.function()));
    Lineage.Builder lineage =
        Lineage.builder().copies(0, schema).reads(0, arguments).reads(0, window.partitionBy());
    for (String name : properties.columns().keySet()) {
      lineage.add(
          new Field(name, types.get(lineage.size() - schema.size())), new Lineage.Generated());
    }

    ColumnSubset stored =
        ColumnSubset.of(schema, context::isUsed, arguments)
            .storedIn(WaitingRows.TABLE, context.storedLayout());
    lineage.reads(0, stored.surplus());
    WaitingRows waiting = new WaitingRows(stored, order);
    ColumnSubset read = ColumnSubset.of(schema, column -> false, arguments);
    String layout =
        calls.stream().map(StateLayout::spell).collect(Collectors.joining("; ", "[", "]"))
            + " storing ["
            + functions.get().layout()
            + "]";
    StatePlan state =
        StatePlan.of(
            null,
            new StateLayout(layout, stored.parts(WaitingRows.TABLE)),
            waiting.table(keys),
            PartitionState.table(keys, shownNames(properties.columns())));
    return StepPlan.of(
            lineage.build(), () -> new OverOperator(waiting, keys, read, functions.get()))
        .distributed(
            new Distribution.ByKey(
                window.partitionBy(), () -> new Admission(schema, order, functions.get())))
        .keeping(state.holdingBack(order.holdBack()));
  }

  /**
   * The planner made up the columns' names, so people see each call, with its window if only that
   * tells it apart.
   */
  private static Map<String, String> shownNames(Map<String, Expression> columns) {
    Map<String, String> names = new LinkedHashMap<>();
    columns.forEach(
        (name, over) -> {
          Expression function = ((Expression.Over) over).function();
          boolean repeats =
              columns.values().stream()
                      .filter(other -> ((Expression.Over) other).function().equals(function))
                      .count()
                  > 1;
          names.put(name, StateLayout.spell(repeats ? over : function));
        });
    return names;
  }

  static WindowDefinition withoutFrame(WindowDefinition window) {
    return new WindowDefinition(
        window.partitionBy(),
        window.orderBy().stream().<Expression>map(SortOrder::orderingOf).toList(),
        null);
  }

  /**
   * Sets late rows aside. It also tries the arguments, so that a row which fails never reaches the
   * state.
   */
  private static final class Admission extends Operator {
    private final EventTimeFilter filter;
    private final WindowEvaluator functions;

    Admission(StructType schema, WindowOrder order, WindowEvaluator functions) {
      filter =
          new EventTimeFilter(schema, order.timeColumn(), EventTimeFilter.MissingTime.REJECTED);
      this.functions = functions;
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) throws IOException {
      functions.check(rows);
      filter.process(input, rows, context);
    }
  }
}
