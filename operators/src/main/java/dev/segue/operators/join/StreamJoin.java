package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Conjunctions;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepPlan;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan of a join of two streams.
 *
 * @param residual what a pair must meet beyond its keys, its bounds and each side's filter
 */
record StreamJoin(
    JoinType type,
    PairColumns columns,
    JoinSide left,
    JoinSide right,
    @Nullable Expression residual,
    JoinOutput output,
    Environment environment) {
  static StepPlan plan(JoinStep.Properties properties, PairColumns columns, StepContext context) {
    requireStreamSettings(properties, context);
    Predicate<Expression> isStable =
        conjunct ->
            conjunct.find(Expression.Variable.class).stream()
                .allMatch(variable -> context.isParam(variable.name()));
    JoinCondition condition =
        JoinCondition.of(properties.condition(), columns, context.environment(), isStable);
    ExpressionCompiler compiler = new ExpressionCompiler(columns.schema(), context.environment());
    condition.keys().forEach(key -> Comparators.of(key.type()));
    List<Inequality> inequalities =
        condition.conjuncts().stream()
            .filter(isStable)
            .flatMap(conjunct -> Inequality.of(conjunct, columns, compiler).stream())
            .toList();
    TimeBounds onLeft = TimeBounds.on(Side.LEFT, condition.keys(), inequalities, columns);
    TimeBounds onRight = TimeBounds.on(Side.RIGHT, condition.keys(), inequalities, columns);
    List<Expression> rest = new ArrayList<>(condition.conjuncts());
    rest.removeAll(onLeft.implied());
    rest.removeAll(onRight.implied());
    List<Expression> leftFilters = takeFilters(Side.LEFT, rest, columns);
    List<Expression> rightFilters = takeFilters(Side.RIGHT, rest, columns);
    JoinType type = properties.how();
    JoinOutput output = new JoinOutput(type, columns, context::isUsed);
    StreamJoin join =
        new StreamJoin(
            type,
            columns,
            new JoinSide(
                Side.LEFT,
                columns.input(Side.LEFT),
                condition.keys(),
                leftFilters,
                onLeft,
                onRight,
                output.usedOf(Side.LEFT)),
            new JoinSide(
                Side.RIGHT,
                columns.input(Side.RIGHT),
                condition.keys(),
                rightFilters,
                onRight,
                onLeft,
                output.usedOf(Side.RIGHT)),
            Conjunctions.of(rest),
            output,
            context.environment());
    join.requireBounds();
    return join.plan(properties.name(), condition, context.storedLayout());
  }

  JoinSide side(Side side) {
    return side == Side.LEFT ? left : right;
  }

  private StepPlan plan(
      @Nullable String name, JoinCondition condition, Optional<StateLayout> stored) {
    Lineage.Builder lineage = output.lineage();
    condition.addReads(lineage, columns);
    List<RowLayout> layouts = new ArrayList<>();
    List<Distribution> distributions = new ArrayList<>();
    for (JoinSide side : List.of(left, right)) {
      boolean isPreserved = type.preserves(side.side());
      BitSet read = residual == null ? new BitSet() : columns.columnsOf(residual, side.side());
      RowLayout rows = RowLayout.of(side, read, isPreserved && !type.testsExistence(), stored);
      layouts.add(rows);
      lineage
          .reads(side.side().input(), rows.values().surplus())
          .reads(side.side().input(), side.reach().terms());
      distributions.add(
          new Distribution.ByKey(
              side.keys().stream().map(key -> key.comparable(side.side())).toList(),
              () -> new SideFilter(side, isPreserved, environment)));
      side.lateBy()
          .ifPresent(
              column ->
                  lineage.reads(
                      side.side().input(), List.of(columns.reference(side.side(), column))));
    }
    StateLayout layout =
        new StateLayout(
            Scalars.spell(type) + " join of " + left + " with " + right,
            layouts.stream().flatMap(each -> each.parts().stream()).toList());
    StatePlan state =
        StatePlan.of(name, layout, layouts.get(0).table(), layouts.get(1).table(), HeldTimes.TABLE)
            .withEventTimes(output.sharedEventTimes(columns))
            .holdingBack(
                Duration.of(
                    Math.max(left.holdBack().orElse(0), right.holdBack().orElse(0)),
                    ChronoUnit.MICROS));
    return StepPlan.of(lineage.build(), () -> new StreamJoinOperator(this, layouts))
        .distributed(distributions.get(0), distributions.get(1))
        .keeping(withGrowthAdvice(state));
  }

  private StatePlan withGrowthAdvice(StatePlan state) {
    if (left.expires() && right.expires()) {
      return state;
    }
    String advice =
        howToBound() + ". Until then, windows after this join may close only at `--finish`";
    return left.expires() || right.expires() ? state.partlyGrowing(advice) : state.growing(advice);
  }

  private void requireBounds() {
    for (JoinSide side : List.of(left, right)) {
      boolean needsBound =
          type.preserves(side.side()) || (type == JoinType.SEMI && side.side() == Side.LEFT);
      if (needsBound && !side.expires()) {
        throw new SegueException(
                "`how: "
                    + Scalars.spell(type)
                    + "` needs a time bound: nothing says when a row of the "
                    + side.side()
                    + " side can match no more"
                    + (type == JoinType.SEMI
                        ? "."
                        : ", so an unmatched one could never be written."))
            .withNote("To bound it, " + howToBound() + ".");
      }
    }
  }

  private String howToBound() {
    String leftTime = left.describeTime();
    String missing =
        Stream.of(left, right)
            .filter(side -> side.input().eventTimes().isEmpty())
            .map(side -> "the " + side.side() + " side")
            .collect(Collectors.joining(" and on "));
    return (missing.isEmpty() ? "" : "put a `watermark` on " + missing + ", and ")
        + "join on a window, or limit each side's event time by the other's in `condition`, as in `"
        + right.describeTime()
        + " between "
        + leftTime
        + " and "
        + leftTime
        + " + interval 1 hour`";
  }

  /** Takes the conjuncts that read only one side out of a list. */
  private static List<Expression> takeFilters(
      Side side, List<Expression> conjuncts, PairColumns columns) {
    List<Expression> filters =
        conjuncts.stream()
            .filter(conjunct -> columns.sidesOf(conjunct).equals(Set.of(side)))
            .toList();
    conjuncts.removeAll(filters);
    return filters.stream().map(filter -> columns.over(side, filter)).toList();
  }

  private static void requireStreamSettings(JoinStep.Properties properties, StepContext context) {
    if (properties.refreshEvery() != null) {
      throw new SegueException(
          "`refreshEvery` is for a static table, but `with` is a stream. Remove it.");
    }
    context.inputs().forEach(input -> FinalRows.require(input, context));
  }
}
