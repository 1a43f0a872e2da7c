package dev.segue.planner.binding;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import dev.segue.spi.vector.Batch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Properties in which each variable reference is replaced by a typed placeholder, with a record of
 * where the references were.
 *
 * @param stateReferences by JSON pointer, the variables that the value there refers to
 */
public record Rewritten(Node properties, Map<String, List<String>> stateReferences)
    implements Serializable {
  /** The variables that are referred to. */
  public Set<String> variables() {
    Set<String> names = new LinkedHashSet<>();
    stateReferences.values().forEach(names::addAll);
    return names;
  }

  /** The top-level keys that hold a placeholder, since they refer to more than the given params. */
  public Set<String> unboundKeys(Set<String> params) {
    Set<String> keys = new LinkedHashSet<>();
    stateReferences.forEach(
        (pointer, names) -> {
          if (!params.containsAll(names)) {
            keys.add(pointer.split("/")[1]);
          }
        });
    return keys;
  }

  /** The properties with each placeholder replaced by its variable's value. */
  public Node bind(Variables variables) {
    Node bound = properties;
    for (Map.Entry<String, List<String>> reference : stateReferences.entrySet()) {
      bound =
          JsonPointers.replace(
              bound,
              reference.getKey(),
              placeholder -> {
                Object value = ((Node.Attached) placeholder).value();
                Object replacement =
                    value instanceof Expression.Literal
                        ? valueOf(reference.getValue().get(0), variables)
                        : bind((Expression) value, variables);
                return new Node.Attached(replacement, placeholder.location());
              });
    }
    return bound;
  }

  /** An expression with a value for each of its variables. */
  public static Expression bind(Expression expression, Variables variables) {
    return expression.transform(
        node -> {
          if (node instanceof Expression.Variable variable) {
            Expression.Literal value = valueOf(variable.name(), variables);
            // An earlier run may have stored the value as a wider or narrower type than the plan
            // has.
            DataType planned = variable.type();
            boolean converts =
                planned != null
                    && planned != Primitive.VOID
                    && Widening.of(planned, value.type()).isPresent();
            return new Expression.Variable(
                variable.name(), converts ? planned : value.type(), value);
          }
          return node;
        });
  }

  /** Whether a condition on variables alone is true. */
  public static boolean holds(Expression condition, Variables variables, Environment environment) {
    Kernel kernel =
        new ExpressionCompiler(StructType.EMPTY, environment)
            .compileCondition(bind(condition, variables));
    return Boolean.TRUE.equals(kernel.evaluate(new Batch(List.of(), 1)).value(0));
  }

  /** The properties with each reference as {@code $name} again, to show. */
  public Node asWritten() {
    Node shown = properties;
    for (Map.Entry<String, List<String>> reference : stateReferences.entrySet()) {
      shown =
          JsonPointers.replace(
              shown,
              reference.getKey(),
              node ->
                  ((Node.Attached) node).value() instanceof Expression.Literal
                      ? Node.scalar("$" + reference.getValue().get(0))
                      : node);
    }
    return shown;
  }

  /** Adds to an error which properties took which variables. */
  public SegueException explain(SegueException error) {
    return stateReferences.isEmpty() ? error : error.withNote("References: " + describe());
  }

  /** The sidecar on one line: {@code /n -> $rank}. */
  public String describe() {
    List<String> parts = new ArrayList<>();
    stateReferences.forEach(
        (pointer, names) -> parts.add(pointer + " -> $" + String.join(", $", names)));
    return String.join("; ", parts);
  }

  private static Expression.Literal valueOf(String name, Variables variables) {
    Expression.Literal value = variables.values().get(name);
    if (value == null) {
      throw Names.unknown("variable", name, variables.values().keySet());
    }
    return value;
  }
}
