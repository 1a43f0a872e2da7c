package dev.segue.operators.aggregate;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.operators.aggregate.merge.GroupOperator;
import dev.segue.operators.aggregate.merge.SessionOperator;
import dev.segue.operators.aggregate.merge.StateConversion;
import dev.segue.operators.aggregate.partial.AggregateCombiner;
import dev.segue.operators.aggregate.retraction.RetractableMeasures;
import dev.segue.operators.aggregate.retraction.RetractionCombiner;
import dev.segue.operators.aggregate.retraction.RetractionConversion;
import dev.segue.operators.aggregate.retraction.RetractionOperator;
import dev.segue.operators.aggregate.retraction.TallyResults;
import dev.segue.operators.aggregate.slice.SliceOperator;
import dev.segue.operators.aggregate.slice.SliceTable;
import dev.segue.operators.window.FixedWindows;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups rows by keys and at most one window, and keeps each group's aggregates in state. */
public final class AggregateStep extends StepDefinition<AggregateStep.Properties> {
  /** The step's properties. */
  public record Properties(
      @Property(
              value =
                  "The keys, of which one may be a `window` or a `session_window`. With none, all rows form one group.",
              orElse = "[]",
              fixed = true)
          List<Expression> groupBy,
      @Property("The columns to compute, each an expression over aggregates and keys.")
          Map<String, Expression> compute,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  public AggregateStep() {
    super(
        "aggregate",
        Properties.class,
        "Groups rows by keys and windows, and computes aggregates over each group.");
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (properties.groupBy().isEmpty() && properties.compute().isEmpty()) {
      throw new SegueException(
          "there is nothing to compute. Add a column to `compute`, such as `n: count(*)`.");
    }
    Grouping written = Grouping.of(properties.groupBy(), context);
    if (context.input().changes() != null) {
      return overChanges(properties, written, context);
    }
    Grouping grouping = written.slicedFor(properties.compute().values(), context);
    Measures measures = new Measures(properties.compute(), grouping, context);
    requireFittingMode(grouping, context);
    Lineage lineage = lineageOf(grouping, measures.fields(), measures.reads());
    List<String> parts = new ArrayList<>(measures.layout().spell());
    if (grouping.slices() != null) {
      parts.add(ValueLayout.BY_SLICES);
    }
    StateLayout layout = new StateLayout(grouping.layout(), parts);
    Optional<ValueLayout> outdated = outdatedLayout(layout, context);
    OutputMode mode = context.outputMode();
    Supplier<Operator> operator =
        () -> {
          StateConversion conversion =
              outdated.map(stored -> new StateConversion(stored, measures, grouping)).orElse(null);
          if (grouping.slices() != null) {
            return new SliceOperator(grouping, measures, mode, conversion);
          }
          return grouping.hasSessions()
              ? new SessionOperator(grouping, measures, mode, conversion)
              : new GroupOperator(grouping, measures, mode, conversion);
        };
    StepPlan plan =
        StepPlan.of(lineage, operator)
            .distributed(
                new Distribution.Combined(
                    outbox -> new AggregateCombiner(grouping, measures, context, outbox)))
            .keeping(
                stateOf(properties, grouping, measures, layout)
                    .withWindowLength(windowLength(grouping, context)))
            .withEffect(new RowEffect.Aggregates());
    return mode == OutputMode.UPDATE
        ? plan.givingChanges(new Changes(keyOf(grouping), Set.of(), Changes.Producer.VERSIONS))
        : plan;
  }

  /**
   * The plan of an aggregate that takes back each key's old row. It gives changes, whatever the
   * output mode.
   */
  private static StepPlan overChanges(
      Properties properties, Grouping grouping, StepContext context) {
    if (grouping.hasSessions()) {
      throw new SegueException(
              "a `session_window` cannot take a change stream, since a row that is taken back could split a session.")
          .withNote(
              "Put `changelog: {column: op}` before this step, to make plain rows of the changes.");
    }
    RetractableMeasures measures = new RetractableMeasures(properties.compute(), grouping, context);
    StructType bytes = StructType.of(new Field("bytes", Primitive.BINARY));
    StateLayout layout =
        new StateLayout(grouping.layout() + " over changes", measures.layout().spell());
    Optional<ValueLayout> outdated = outdatedLayout(layout, context);
    StatePlan state =
        StatePlan.of(
            properties.name(),
            layout,
            new StateTable(GroupKeys.TABLE, grouping.keys(), bytes)
                .shownAs(viewOf(grouping, false)),
            new StateTable(TallyResults.TABLE, bytes, bytes).shownAs(TableView.INTERNAL));
    return StepPlan.of(
            lineageOf(grouping, measures.fields(), measures.reads()),
            () ->
                new RetractionOperator(
                    grouping,
                    measures,
                    outdated
                        .map(stored -> new RetractionConversion(stored, measures))
                        .orElse(null)))
        .distributed(
            new Distribution.Combined(
                outbox -> new RetractionCombiner(grouping, measures, context, outbox)))
        .keeping(state)
        .withEffect(new RowEffect.Aggregates())
        .takingChanges(0, ChangePlan.Form.RETRACTIONS)
        .givingChanges(new Changes(keyOf(grouping), Set.of(), Changes.Producer.ONCE));
  }

  private static Lineage lineageOf(
      Grouping grouping, List<Field> computed, List<Expression> calls) {
    return Lineage.builder()
        .generated(grouping.keys().fields())
        .generated(computed)
        .reads(0, grouping.reads())
        .reads(0, calls)
        .build();
  }

  private static List<Integer> keyOf(Grouping grouping) {
    return IntStream.range(0, grouping.keys().size()).boxed().toList();
  }

  /** The layout of the stored values, if they must be converted. */
  private static Optional<ValueLayout> outdatedLayout(StateLayout layout, StepContext context) {
    StateLayout stored = context.storedLayout().orElse(layout);
    if (StateLayout.sameText(stored.toString(), layout.toString())) {
      return Optional.empty();
    }
    // As a removal and an addition, this would lose results that the user never asked to lose.
    if (ValueLayout.of(stored).changesTypeIn(ValueLayout.of(layout))) {
      throw layout.cannotRead(stored);
    }
    return Optional.of(ValueLayout.of(stored));
  }

  private static StatePlan stateOf(
      Properties properties, Grouping grouping, Measures measures, StateLayout layout) {
    StateTable table =
        new StateTable(
                GroupKeys.TABLE,
                grouping.keys(),
                StructType.of(new Field("accumulators", Primitive.BINARY)))
            .shownAs(viewOf(grouping, !measures.distinctCounts().isEmpty()));
    StructType bytes = StructType.of(new Field("bytes", Primitive.BINARY));
    StatePlan state =
        grouping.slices() == null
            ? StatePlan.of(properties.name(), layout, table)
            : StatePlan.of(
                properties.name(),
                layout,
                table,
                new StateTable(SliceTable.NAME, bytes, bytes).shownAs(SliceTable.VIEW));
    return grouping.closes()
        ? state.withEventTimes(Set.of(grouping.closingKey()))
        : state.growing("group by a window over a `watermark`, in `append` or `update` mode");
  }

  /** A key's sessions share an entry, and each value of a distinct count has its own. */
  private static TableView viewOf(Grouping grouping, boolean countsDistinct) {
    String noun = grouping.windowing() == null ? "group" : "window";
    String state = grouping.closes() ? "open" : "kept";
    if (grouping.hasSessions()) {
      return TableView.of(
          TableView.Form.OUTPUT, "key has an open session", "keys have open sessions", "closes");
    }
    return TableView.of(
        TableView.Form.OUTPUT,
        noun + " is " + state,
        noun + (countsDistinct ? "s and distinct values are " : "s are ") + state,
        "closes");
  }

  /** A key that is an earlier aggregate's window keeps its length. A session has no limit. */
  private static @Nullable Duration windowLength(Grouping grouping, StepContext context) {
    if (grouping.closingKey() != grouping.windowKey()) {
      return context.input().windowLength();
    }
    return grouping.windowing() instanceof FixedWindows fixed
        ? Duration.of(fixed.size(), ChronoUnit.MICROS)
        : null;
  }

  private static void requireFittingMode(Grouping grouping, StepContext context) {
    OutputMode mode = context.outputMode();
    if (context.input().aggregated() && mode != OutputMode.APPEND) {
      throw new SegueException(
              "an aggregate after another needs `outputMode: append`: otherwise the first gives a group again and again, and the second would count it each time.")
          .withNote(
              "Group both by windows under a `watermark`, as in `window(window, '1 hour')`, or use two queries.");
    }
    if (grouping.hasSessions() && mode == OutputMode.UPDATE) {
      throw new SegueException(
              "a `session_window` cannot run under `outputMode: update`, since sessions that merge would leave rows that nothing takes back.")
          .withNote("Use `outputMode: append` with a `watermark`, or `outputMode: complete`.");
    }

    if (mode == OutputMode.APPEND && !grouping.closes()) {
      String otherMode = grouping.hasSessions() ? "complete" : "update";
      throw new SegueException(
              "this aggregate could never emit a row: under `outputMode: append` a group is written when the watermark closes it, and no key of `groupBy` is an event time with a `watermark`.")
          .withNote(
              context.input().aggregated()
                  ? "Group by the earlier aggregate's window, or roll it up as in `window(window, '1 hour')`."
                  : "Put a `watermark` step before it and group by a `window` of that column, or set `outputMode: "
                      + otherMode
                      + "` for running results.");
    }
  }
}
