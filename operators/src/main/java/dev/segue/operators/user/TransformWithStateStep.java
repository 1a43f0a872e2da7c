package dev.segue.operators.user;

import dev.segue.api.TimeMode;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.Transformation;
import dev.segue.operators.keyed.KeyedPlanner;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code transformWithState}. Its input's last column is the key, which {@code groupByKey} added.
 */
public sealed class TransformWithStateStep
    extends StepDefinition<TransformWithStateStep.Properties> {
  /** Its properties. The Java API attaches the processor; a job file cannot. */
  public record Properties(
      @Property("The Java processor.") Node processor,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  public TransformWithStateStep() {
    this(Transformation.STEP);
  }

  private TransformWithStateStep(String name) {
    super(name, Properties.class, "");
  }

  /**
   * {@code mapGroupsWithState} and {@code flatMapGroupsWithState}, which the API writes as a
   * processor.
   */
  public static final class GroupStateStep extends TransformWithStateStep {
    public GroupStateStep() {
      super(Transformation.GROUP_STATE_STEP);
    }
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (properties.processor() instanceof Node.Attached attached
        && attached.value() instanceof Transformation<?, ?, ?> transformation) {
      return plan(transformation, properties.name(), context);
    }
    throw new SegueException(
        "this step takes a Java processor. In a job file, use `operator` or `python` with `groupBy`.");
  }

  private static <K, I, O> StepPlan plan(
      Transformation<K, I, O> transformation, @Nullable String name, StepContext context) {
    FinalRows.require(context.input(), context);
    StructType input = context.input().schema();
    int keyColumn = input.size() - 1;
    RowReader<I> values =
        RowReader.of(new StructType(input.fields().subList(0, keyColumn)), transformation.values());
    StructType output = transformation.results().columns();
    if (transformation.initial() != null) {
      InitialRows.readerOf(transformation.initial());
    }
    StatePlan state;
    try (ProcessorOperator<K, I, O> probe =
        new ProcessorOperator<>(transformation, values, context)) {
      state = probe.plan(name, context.storedLayout());
    }
    return StepPlan.of(
            Lineage.opaque(output), () -> new ProcessorOperator<>(transformation, values, context))
        .distributed(
            new Distribution.ByKey(
                List.of(new Expression.ColumnReference(input.name(keyColumn))),
                lateRows(transformation.timeMode(), context.input())))
        .keeping(state.withEventTimes(eventTimes(transformation.eventTime(), output)));
  }

  private static @Nullable Supplier<Operator> lateRows(TimeMode timeMode, StreamType input) {
    if (timeMode != TimeMode.EVENT_TIME) {
      return null;
    }
    int time = KeyedPlanner.eventTimeOf(input);
    if (time < 0) {
      throw new SegueException(
          "event time needs a watermark before `groupByKey`, on a column that is still there. Add `withWatermark`, or follow the clock.");
    }
    StructType withoutKey =
        new StructType(input.schema().fields().subList(0, input.schema().size() - 1));
    return () -> new EventTimeFilter(withoutKey, time, EventTimeFilter.MissingTime.PASSES);
  }

  private static Set<Integer> eventTimes(@Nullable String name, StructType output) {
    if (name == null) {
      return Set.of();
    }
    int column = output.indexOf(name);
    if (!output.type(column).isTimestamp()) {
      throw new SegueException(
          "the event time `" + name + "` must be a timestamp, but is " + output.type(column));
    }
    return Set.of(column);
  }
}
