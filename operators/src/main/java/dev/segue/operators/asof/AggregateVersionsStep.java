package dev.segue.operators.asof;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.operators.aggregate.AggregateStep;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An {@code aggregate} that gives its group anew after each row. The planner puts it in the place
 * of one that an as-of join reads.
 */
public final class AggregateVersionsStep extends StepDefinition<AggregateStep.Properties> {
  public AggregateVersionsStep() {
    super("aggregateVersions", AggregateStep.Properties.class, "");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(AggregateStep.Properties properties, StepContext context) {
    StreamType input = context.input();
    Grouping grouping = Grouping.of(properties.groupBy(), context);
    requireVersions(grouping, input);
    List<Expression> calls = new ArrayList<>();
    List<Expression> outputs =
        properties.compute().values().stream()
            .map(each -> overKeys(each, grouping, calls))
            .toList();
    Aggregation aggregation =
        Aggregation.compile(
            outputs, input.schema(), StructType.EMPTY, grouping.keys(), context.environment());

    Lineage.Builder lineage = Lineage.builder().generated(grouping.keys().fields());
    Set<Integer> eventTimes = new HashSet<>();
    int output = 0;
    for (String name : properties.compute().keySet()) {
      if (isNewestTime(outputs.get(output), input)) {
        eventTimes.add(lineage.size());
      }
      lineage.generated(List.of(new Field(name, aggregation.resultTypes().get(output++))));
    }
    lineage.reads(0, grouping.reads()).reads(0, calls);

    // The same step may also run for readers that do not need every version.
    StatePlan state =
        StatePlan.of(
            properties.name() == null ? null : properties.name() + ", versions",
            new StateLayout(
                grouping.layout() + " with every version of [" + aggregation.layout() + "]"),
            new StateTable(
                    AggregateVersions.GROUPS,
                    grouping.keys(),
                    StructType.of(new Field("accumulators", Primitive.BINARY)))
                .shownAs(
                    TableView.of(TableView.Form.KEYS, "group is kept", "groups are kept", "")));
    List<Integer> key = IntStream.range(0, grouping.keys().size()).boxed().toList();
    return StepPlan.of(lineage.build(), () -> new AggregateVersions(grouping.keys(), aggregation))
        .distributed(
            new Distribution.ByKey(
                grouping.expressions(), () -> new AggregateVersions.Check(aggregation)))
        .keeping(
            state
                .withEventTimes(eventTimes)
                .growing("group by a window over a `watermark`, in `append` mode"))
        .givingChanges(Changes.keyedBy(key));
  }

  private static void requireVersions(Grouping grouping, StreamType input) {
    if (input.changes() != null) {
      throw new SegueException(
              "the `aggregate` in `with` takes a change stream. When a row is taken back, nothing says from what time the group's new value holds, so matches would depend on the batches.")
          .withNote("Aggregate plain rows, or join the change stream itself by its key.");
    }
    if (grouping.windowing() != null || grouping.closes()) {
      throw new SegueException(
              "the `aggregate` in `with` groups by a window or an event time in `update` mode. All of a group's versions have the same time, so matches would depend on the batches.")
          .withNote(
              "Use `outputMode: append`, which gives each group once. A window's time is `window_time(window)`.");
    }
  }

  /** Replaces repeated key expressions with their columns, and collects the aggregate calls. */
  private static Expression overKeys(Expression value, Grouping grouping, List<Expression> calls) {
    if (FunctionCatalog.aggregateOf(value).isPresent()) {
      calls.add(value);
      return value;
    }
    return grouping
        .asKey(value)
        .orElseGet(() -> value.mapChildren(child -> overKeys(child, grouping, calls)));
  }

  /** The greatest event time is never before its row's, so the watermark covers it too. */
  private static boolean isNewestTime(Expression output, StreamType input) {
    return output instanceof Expression.Call call
        && call.name().equals("max")
        && call.filter() == null
        && input.isEventTime(call.arguments().get(0));
  }
}
