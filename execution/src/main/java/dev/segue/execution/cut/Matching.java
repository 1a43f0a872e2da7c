package dev.segue.execution.cut;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.planner.graph.Substitution;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a follower's records are compared with its history's rows, and what the steps after their
 * sequence do about a row that comes twice.
 *
 * @param columns those that are compared, by position in the sequence's rows
 * @param guessed whether they are simply all that both sides seem to store
 * @param eventTime the first watermark's time over the sequence's rows, if that can be known
 * @param delay that watermark's
 */
public record Matching(
    List<Integer> columns,
    boolean guessed,
    @Nullable Expression eventTime,
    Duration delay,
    Repeats repeats) {

  /** What becomes of a row that a sequence gives twice. */
  public enum Repeats {
    DEDUPLICATED,
    /** State that a watermark bounds takes it again, unless it is late. */
    WINDOWED,
    PASSED_ON
  }

  /**
   * Finds it for one follower.
   *
   * @param matchBy the columns that the follower names, if any
   */
  public static Matching of(
      PlanGraph plan,
      PlanNode sequence,
      List<Subplan> history,
      Subplan follower,
      List<String> matchBy) {
    StructType rows = follower.output().schema();
    PlanNode watermark =
        firstOnEachPath(
                plan, sequence, node -> node.effect(RowEffect.MarksEventTime.class).isPresent())
            .stream()
            .filter(node -> node.operation() instanceof Operation.Apply)
            .findFirst()
            .orElse(null);
    RowEffect.MarksEventTime mark =
        watermark == null ? null : (RowEffect.MarksEventTime) watermark.step().effect();
    Expression time =
        watermark == null || mark == null
            ? null
            : SourceTrace.at(
                    sequence.id(),
                    watermark,
                    new Expression.ColumnReference(watermark.output().schema().name(mark.column())))
                .filter(traced -> !varies(traced))
                .orElse(null);
    List<PlanNode> ends = firstOnEachPath(plan, sequence, PlanNode::keepsState);
    boolean deduplicates =
        ends.stream()
            .allMatch(
                node -> node.keepsState() && node.step().takes(0, Distribution.KeysOnly.class));
    List<Integer> chosen =
        matchBy.isEmpty() && deduplicates && ends.size() == 1
            ? keysOf(ends.get(0), sequence)
            : named(matchBy, rows);
    List<Integer> columns = chosen.isEmpty() ? storedByAll(history, follower) : chosen;
    // Two rows that differ only in their event time are not duplicates.
    boolean windowed =
        ends.stream().anyMatch(PlanNode::keepsState)
            && time != null
            && (!chosen.isEmpty()
                || Substitution.columnsOf(time, rows).stream().allMatch(columns::contains));
    return new Matching(
        columns,
        chosen.isEmpty(),
        time,
        mark == null ? Duration.ZERO : mark.policy().delay(),
        deduplicates ? Repeats.DEDUPLICATED : windowed ? Repeats.WINDOWED : Repeats.PASSED_ON);
  }

  /** The positions of the columns that {@code matchBy} names. */
  public static List<Integer> named(List<String> matchBy, StructType rows) {
    try {
      return matchBy.stream().map(rows::indexOf).distinct().toList();
    } catch (SegueException e) {
      throw e.within("matchBy");
    }
  }

  /** This with other columns. */
  public Matching by(List<Integer> others) {
    return new Matching(others, guessed, eventTime, delay, repeats);
  }

  /**
   * The first node that passes a test on each way from a node to an output, or else that output's.
   */
  private static List<PlanNode> firstOnEachPath(
      PlanGraph plan, PlanNode from, Predicate<PlanNode> test) {
    Set<PlanNode> reached = new HashSet<>(Set.of(from));
    List<PlanNode> ends = new ArrayList<>();
    for (PlanNode node : plan.nodes()) {
      if (node.inputs().stream().anyMatch(reached::contains)) {
        if (test.test(node) || plan.consumers(node).isEmpty()) {
          ends.add(node);
        } else {
          reached.add(node);
        }
      }
    }
    return ends;
  }

  /** The columns that a deduplication's keys and event time come from; none if that is unknown. */
  private static List<Integer> keysOf(PlanNode deduplication, PlanNode sequence) {
    BitSet columns = new BitSet();
    for (Lineage.Read key : deduplication.operation(Operation.Apply.class).lineage().reads()) {
      Optional<Expression> traced =
          SourceTrace.at(sequence.id(), deduplication.input(), key.value());
      if (traced.isEmpty()) {
        return List.of();
      }
      columns.or(Substitution.columnsOf(traced.get(), sequence.output().schema()));
    }
    return columns.stream().boxed().toList();
  }

  private static List<Integer> storedByAll(List<Subplan> history, Subplan follower) {
    StructType rows = follower.output().schema();
    return IntStream.range(0, rows.size())
        .filter(column -> rows.type(column) != Primitive.VOID)
        .filter(column -> comesFrom(follower.trace(column), follower.scan().all(), List.of()))
        .filter(
            column ->
                history.stream()
                    .allMatch(
                        part ->
                            comesFrom(
                                part.trace(column),
                                part.scan().columns().schema(),
                                part.scan().columns().fromFolders())))
        .boxed()
        .toList();
  }

  /** Whether a value follows from stored columns alone. One from a user's code is taken to. */
  private static boolean comesFrom(
      @Nullable Expression value, StructType stored, List<String> fromFolders) {
    if (value == null) {
      return true;
    }
    List<Expression.ColumnReference> read = value.find(Expression.ColumnReference.class);
    return !read.isEmpty()
        && !varies(value)
        && read.stream()
            .allMatch(
                column ->
                    stored.find(column.name()) >= 0
                        && fromFolders.stream().noneMatch(column.name()::equalsIgnoreCase));
  }

  private static boolean varies(Expression value) {
    return Volatility.varies(value)
        || value.find(Expression.Variable.class).stream()
            .anyMatch(variable -> variable.name().equals(Variables.BATCH_ID));
  }
}
