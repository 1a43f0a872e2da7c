package dev.segue.operators.keyed;

import dev.segue.expressions.kernel.Comparators;
import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Plans the step of a keyed operator, whatever its language. */
public final class KeyedPlanner {
  private final Keying keying;
  private final StepContext context;
  private final List<Expression> keyValues = new ArrayList<>();
  private final StructType keys;
  private final int timeColumn;
  private final boolean holdsRows;

  public KeyedPlanner(Keying keying, StepContext context) {
    this.keying = keying;
    this.context = context;
    StreamType input = context.input();
    FinalRows.require(input, context);
    keys = new StructType(keying.groupBy().stream().map(this::addKey).toList());
    timeColumn = eventTimeOf(input);
    if (keying.order() == Keying.Order.EVENT_TIME && timeColumn < 0) {
      throw new SegueException(
          "`order: eventTime` needs a `watermark` before it, on a column that is still there. Add one, or use `order: arrival`.");
    }
    holdsRows = timeColumn >= 0 && keying.order() != Keying.Order.ARRIVAL;
  }

  /** The first column that a watermark covers, or -1. */
  public static int eventTimeOf(StreamType input) {
    return input.eventTimes().stream().min(Comparator.naturalOrder()).orElse(-1);
  }

  /** The keys as the identity of state spells them. */
  public static String describe(StructType keys) {
    return keys.fields().stream()
        .map(key -> key.name().toLowerCase(Locale.ROOT) + " " + StateTable.storedType(key.type()))
        .collect(Collectors.joining(", ", "keys (", ")"));
  }

  public StructType keys() {
    return keys;
  }

  /** Whether an event-time timer is a time with no zone, as the event time is. */
  public boolean hasLocalTime() {
    return timeColumn >= 0 && context.input().schema().type(timeColumn) == Primitive.TIMESTAMP_NTZ;
  }

  /**
   * The step's plan.
   *
   * @param state the tables of the operator's own state, whose keys start with the step's
   * @param parts what those hold, for {@link StateLayout#parts}
   */
  public StepPlan plan(
      StructType output,
      List<StateTable> state,
      List<String> parts,
      Supplier<KeyedHandler> handlers) {
    StructType input = context.input().schema();
    StructType keyed = EventTimeBuffer.withKey(input);
    List<StateTable> tables = new ArrayList<>(KeyGroup.tables(keys));
    tables.addAll(IndexedTimers.internalTables(KeyedRunner.LAST_ROWS, keys));
    if (holdsRows) {
      tables.add(EventTimeBuffer.table(KeyedRunner.HELD_ROWS, keyed, keys));
    }
    tables.addAll(state);
    KeyedRunner.Settings settings =
        new KeyedRunner.Settings(
            keyed,
            timeColumn,
            holdsRows,
            keying.expireAfter(),
            state.stream().map(StateTable::name).toList());
    String order =
        holdsRows
            ? " in event-time order"
            : timeColumn < 0 ? " in order of arrival, with no watermark" : " in order of arrival";
    Supplier<Operator> lateRows =
        timeColumn < 0
            ? null
            : () -> new EventTimeFilter(input, timeColumn, EventTimeFilter.MissingTime.REJECTED);
    return StepPlan.of(
            Lineage.opaque(output), () -> new KeyedRunner(settings, handlers.get(), context))
        .distributed(new Distribution.ByKey(keyValues, lateRows))
        .keeping(
            StatePlan.of(
                keying.name(),
                new StateLayout(describe(keys) + order, parts),
                tables.toArray(StateTable[]::new)));
  }

  private Field addKey(Expression written) {
    Expression value = written instanceof Expression.Alias alias ? alias.value() : written;
    keyValues.add(value);
    try {
      DataType type = context.compile(value, context.input()).type();
      if (Comparators.holdsMap(type)) {
        throw new SegueException("a map cannot be a key, since its entries have no order");
      }
      return new Field(
          written instanceof Expression.Alias alias
              ? alias.names().get(0)
              : written instanceof Expression.ColumnReference column
                  ? column.name()
                  : ExpressionPrinter.print(written),
          type);
    } catch (SegueException e) {
      throw e.within("groupBy");
    }
  }
}
