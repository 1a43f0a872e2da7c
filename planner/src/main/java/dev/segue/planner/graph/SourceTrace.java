package dev.segue.planner.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Expresses a value of a later node in terms of one source's columns.
 *
 * @param expression over the source's columns; null if that cannot be known ahead
 */
public record SourceTrace(Operation.Scan scan, @Nullable Expression expression) {
  /** Substitution can double an expression at each step, so a larger one is given up on. */
  private static final int MOST_TERMS = 2000;

  /**
   * Follows a value over a node's rows back to the sources. A source is left out if a step with
   * state makes the value anew, as an aggregate makes its windows.
   */
  public static List<SourceTrace> of(PlanNode node, Expression value) {
    PlanGraph below = PlanGraph.below(node);
    Map<NodeId, Optional<Expression>> values = follow(below, value, null);
    return below.nodes(Operation.Scan.class).stream()
        .filter(scan -> values.containsKey(scan.id()))
        .map(
            scan ->
                new SourceTrace(
                    scan.operation(Operation.Scan.class),
                    requireNonNull(values.get(scan.id())).orElse(null)))
        .toList();
  }

  /** Follows a value over a node's rows back to an earlier node; empty if that cannot be done. */
  public static Optional<Expression> at(NodeId earlier, PlanNode node, Expression value) {
    return follow(PlanGraph.below(node), value, earlier).getOrDefault(earlier, Optional.empty());
  }

  /** The same for one of a node's columns. */
  public static List<SourceTrace> of(PlanNode node, int column) {
    return of(node, new Expression.ColumnReference(node.output().all().name(column)));
  }

  /** The expression, if it depends on nothing but the source's row and some variables. */
  public Optional<Expression> predictable(Set<String> variables) {
    return Optional.ofNullable(expression)
        .filter(
            value ->
                value.find(Expression.Variable.class).stream()
                        .allMatch(variable -> variables.contains(variable.name()))
                    && !Volatility.varies(value)
                    && value.find(Expression.ColumnReference.class).stream()
                        .allMatch(column -> scan.all().find(column.name()) >= 0));
  }

  /** The value at each node that gives it, down to a last one. Two paths must agree on it. */
  private static Map<NodeId, Optional<Expression>> follow(
      PlanGraph below, Expression value, @Nullable NodeId last) {
    Map<NodeId, Optional<Expression>> values =
        new HashMap<>(Map.of(below.roots().get(0).id(), Optional.of(value)));
    for (PlanNode node : below.nodesFromRoots()) {
      Optional<Expression> here = values.get(node.id());
      if (node.id().equals(last)) {
        break;
      }
      for (int input = 0; here != null && input < node.inputs().size(); input++) {
        Optional<Expression> before = before(node, input, here);
        boolean isMadeAnew =
            (node.keepsState() || node.effect(RowEffect.AddsWindow.class).isPresent())
                && before.isEmpty()
                && (here.isPresent() || node.effect(RowEffect.Aggregates.class).isPresent());
        if (!isMadeAnew) {
          values.merge(
              node.inputs().get(input).id(),
              before,
              (one, other) -> one.equals(other) ? one : Optional.empty());
        }
      }
    }
    return values;
  }

  private static Optional<Expression> before(PlanNode node, int input, Optional<Expression> value) {
    if (value.isPresent()
        && node.operation() instanceof Operation.Loop loop
        && !survives(loop, node, value.get())) {
      return Optional.empty();
    }
    return value.flatMap(known -> substitute(node, input, known));
  }

  /** Whether a value is the same in every iteration of a loop. */
  private static boolean survives(Operation.Loop loop, PlanNode node, Expression value) {
    return !loop.feedback() || at(loop.bodyInput(), node.input(), value).equals(Optional.of(value));
  }

  private static Optional<Expression> substitute(PlanNode node, int input, Expression value) {
    StructType output = node.output().all();
    StreamType source = node.inputs().get(input).output();
    Map<String, Expression> replacements = new HashMap<>();
    for (Expression.ColumnReference column : value.find(Expression.ColumnReference.class)) {
      int index = output.find(column.name());
      Lineage.Derivation derivation =
          index < 0 ? new Lineage.Generated() : node.derivation(input, index);
      if (derivation instanceof Lineage.Copy copy) {
        replacements.put(
            column.name(), new Expression.ColumnReference(source.all().name(copy.column())));
      } else if (derivation instanceof Lineage.Computed computed) {
        replacements.put(column.name(), Substitution.prepare(computed.value(), source.schema()));
      } else {
        return Optional.empty();
      }
    }
    Expression result = Substitution.apply(value, replacements);
    return termsLeft(result, MOST_TERMS, Limits.NESTING_LEVELS) < 0
        ? Optional.empty()
        : Optional.of(result);
  }

  /**
   * What is left of a budget of terms after an expression's; negative if it is too large or deep.
   */
  private static int termsLeft(Expression expression, int budget, int depth) {
    int left = depth < 0 ? -1 : budget - 1;
    for (Expression child : expression.children()) {
      left = left < 0 ? left : termsLeft(child, left, depth - 1);
    }
    return left;
  }
}
