package dev.segue.planner.analysis;

import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import dev.segue.planner.step.Variables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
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
      PlanNode plan,
      PlanNode.Sequence sequence,
      List<Subplan> history,
      Subplan follower,
      List<String> matchBy) {
    StructType rows = follower.output().schema();
    List<Step> after = stepsAfter(plan, sequence).orElseThrow();
    int watermark = indexOf(after, Step.Watermark.class);
    int state = indexOf(after, Step.Stateful.class);
    Step.Watermark role = watermark < 0 ? null : (Step.Watermark) at(after, watermark).role();
    Expression time =
        role == null
            ? null
            : Lineage.back(
                after.subList(0, watermark),
                new Expression.ColumnReference(
                    at(after, watermark).input().schema().name(role.column())));
    time = time == null || varies(time) ? null : time;
    boolean deduplicates = state >= 0 && ((Step.Stateful) at(after, state).role()).selectsRows();
    List<Integer> chosen =
        matchBy.isEmpty() && deduplicates ? keysOf(after, state, rows) : named(matchBy, rows);
    List<Integer> columns = chosen.isEmpty() ? storedByAll(history, follower) : chosen;
    // Rows that are equal in everything but their time are not the same row.
    boolean windowed =
        state >= 0
            && time != null
            && (!chosen.isEmpty()
                || ColumnPruner.readBy(time, rows).stream().allMatch(columns::contains));
    return new Matching(
        columns,
        chosen.isEmpty(),
        time,
        role == null ? Duration.ZERO : role.policy().delay(),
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

  private static Optional<List<Step>> stepsAfter(PlanNode plan, PlanNode.Sequence sequence) {
    if (plan.input() instanceof PlanNode.Sequence found && found.index() == sequence.index()) {
      return Optional.of(plan.steps());
    }
    for (PlanNode part : plan.parts()) {
      Optional<List<Step>> below = stepsAfter(part, sequence);
      if (below.isPresent()) {
        List<Step> steps = new ArrayList<>(below.get());
        steps.addAll(plan.steps());
        return Optional.of(steps);
      }
    }
    return Optional.empty();
  }

  private static int indexOf(List<Step> steps, Class<? extends Step.Role> role) {
    return IntStream.range(0, steps.size())
        .filter(i -> steps.get(i) instanceof Step.Defined step && role.isInstance(step.role()))
        .findFirst()
        .orElse(-1);
  }

  private static Step.Defined at(List<Step> steps, int index) {
    return (Step.Defined) steps.get(index);
  }

  /** The columns that a deduplication's keys and event time come from; none if that is unknown. */
  private static List<Integer> keysOf(List<Step> after, int deduplication, StructType rows) {
    BitSet columns = new BitSet();
    for (Expression key : at(after, deduplication).columns().reads()) {
      Expression traced = Lineage.back(after.subList(0, deduplication), key);
      if (traced == null) {
        return List.of();
      }
      columns.or(ColumnPruner.readBy(traced, rows));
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
    return Lineage.readsClock(value)
        || value.find(Expression.Variable.class).stream()
            .anyMatch(variable -> variable.name().equals(Variables.BATCH_ID));
  }
}
