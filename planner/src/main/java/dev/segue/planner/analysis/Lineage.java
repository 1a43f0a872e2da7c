package dev.segue.planner.analysis;

import dev.segue.model.expression.Expression;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a value back through steps, to the expression that gives it from a source's row. */
public final class Lineage {
  private Lineage() {}

  /**
   * How one source gives a value.
   *
   * @param expression over the source's columns; null if that cannot be known ahead
   */
  public record Trace(PlanNode.Scan scan, @Nullable Expression expression) {}

  /** For each source below a stream, how it gives a watermark's column. */
  public static List<Trace> ofWatermark(PlanNode plan, Step.Defined watermark) {
    for (int i = 0; i < plan.steps().size(); i++) {
      if (plan.steps().get(i) instanceof Step.Defined step && step.id() == watermark.id()) {
        return trace(
            plan,
            i,
            new Expression.ColumnReference(
                step.input().schema().name(((Step.Watermark) step.role()).column())));
      }
    }
    return plan.parts().stream().flatMap(part -> ofWatermark(part, watermark).stream()).toList();
  }

  /** Traces a value over the rows that a stream has after some of its steps. */
  static List<Trace> trace(PlanNode plan, int steps, @Nullable Expression value) {
    Expression before = back(plan.steps().subList(0, steps), value);
    if (plan.input() instanceof PlanNode.Scan scan) {
      return List.of(new Trace(scan, before));
    }
    return plan.parts().stream()
        .flatMap(part -> trace(part, part.steps().size(), before).stream())
        .toList();
  }

  /** Whether a value depends on when it is computed. */
  public static boolean readsClock(Expression value) {
    return value.find(Expression.Call.class).stream()
        .anyMatch(call -> Set.of("current_timestamp", "now", "current_date").contains(call.name()));
  }

  /** Traces a value over the output of some steps to their input. */
  static @Nullable Expression back(List<Step> steps, @Nullable Expression value) {
    Expression traced = value;
    for (int i = steps.size() - 1; i >= 0 && traced != null; i--) {
      traced = back(steps.get(i), traced);
    }
    return traced;
  }

  private static @Nullable Expression back(Step step, Expression value) {
    if (step instanceof Step.Loop loop) {
      Expression once = back(loop.body(), value);
      boolean varies =
          once == null
              || once.find(Expression.Variable.class).stream()
                  .anyMatch(variable -> loop.types().containsKey(variable.name()));
      return varies || (loop.feedback() && !value.equals(once)) ? null : once;
    }
    if (step instanceof Step.Branch branch) {
      Expression then = back(branch.then(), value);
      return Objects.equals(then, back(branch.otherwise(), value)) ? then : null;
    }
    StructType output = step.output().all();
    Map<String, Expression> replacements = new HashMap<>();
    for (Expression.ColumnReference column : value.find(Expression.ColumnReference.class)) {
      int index = output.find(column.name());
      Expression derivation = index < 0 ? null : derivation(step, index);
      if (derivation == null) {
        return null;
      }
      replacements.put(column.name(), derivation);
    }
    return value.transform(
        node ->
            node instanceof Expression.ColumnReference column
                ? replacements.getOrDefault(column.name(), node)
                : node);
  }

  private static @Nullable Expression derivation(Step step, int column) {
    StructType output = step.output().all();
    if (step instanceof Step.Reshape reshape) {
      int source = reshape.sources().get(column);
      if (source < 0) {
        return new Expression.Cast(
            new Expression.Literal(Primitive.VOID, null), output.type(column), false);
      }
      Expression read = new Expression.ColumnReference(step.input().all().name(source));
      return step.input().all().type(source).isNumeric()
              && !step.input().all().type(source).equals(output.type(column))
          ? new Expression.Cast(read, output.type(column), false)
          : read;
    }
    if (step instanceof Step.Defined defined && column < step.output().schema().size()) {
      return defined.columns().derivations().get(column);
    }
    return new Expression.ColumnReference(output.name(column));
  }
}
