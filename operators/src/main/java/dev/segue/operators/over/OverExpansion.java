package dev.segue.operators.over;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.spi.error.Location;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.WindowDefinition;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Turns a {@code select} or {@code withColumn} that holds {@code over} into simpler steps. An
 * {@link OverStep} for each window adds the functions' results as columns, and the step itself then
 * reads those.
 */
public final class OverExpansion {
  /** The column that keeps the read order while a step runs as several. */
  private static final String READ_ORDER = "(read order)";

  private final StructType input;
  private final Location location;
  private final Map<Expression.Over, String> columns = new LinkedHashMap<>();
  private int lastNumber;

  private OverExpansion(StructType input, Location location) {
    this.input = input;
    this.location = location;
  }

  /** The steps for a {@code select}; none if it holds no {@code over}. */
  public static List<Component> ofSelect(
      List<Expression> items, StreamType input, Location location) {
    if (items.stream().noneMatch(OverExpansion::hasOver)) {
      return List.of();
    }
    OverExpansion expansion = new OverExpansion(input.schema(), location);
    List<Node> rewritten = new ArrayList<>();
    for (Expression item : items) {
      if (item.equals(new Expression.Star(null))) {
        input
            .schema()
            .names()
            .forEach(
                name ->
                    rewritten.add(
                        new Node.Attached(new Expression.ColumnReference(name), location)));
      } else {
        rewritten.add(expansion.rewrite(keepingName(item), location));
      }
    }
    List<Component> steps = expansion.overSteps();
    steps.add(new Component("select", new Node.Items(rewritten, location)));
    return steps;
  }

  /**
   * The steps for a {@code withColumn}, given its entries as written and as parsed; none if it
   * holds no {@code over}.
   */
  public static List<Component> ofWithColumn(
      Node.Entries written, Map<String, Expression> values, StreamType input) {
    if (values.values().stream().noneMatch(OverExpansion::hasOver)) {
      return List.of();
    }
    if (input.schema().find(READ_ORDER) < 0
        && hasSeveralWindows(values.values())
        && values.values().stream().noneMatch(OverExpansion::hasStar)) {
      // An entry that reads an earlier one gets a step of its own, which needs the same order.
      Location where = written.location();
      return List.of(
          readOrderStep(where),
          new Component("withColumn", written),
          dropStep(List.of(READ_ORDER), where));
    }
    String first = written.entries().keySet().iterator().next();
    boolean startsWithOver = hasOver(requireNonNull(values.get(first)));
    OverExpansion expansion = new OverExpansion(input.schema(), locationOf(written, first));
    Map<String, Node> together = new LinkedHashMap<>();
    Map<String, Node> rest = new LinkedHashMap<>(written.entries());
    Set<String> earlier = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Map.Entry<String, Node> entry : written.entries().entrySet()) {
      Expression value = requireNonNull(values.get(entry.getKey()));
      if (startsWithOver ? needsAny(value, earlier) : hasOver(value)) {
        break;
      }
      Node node = entry.getValue();
      together.put(
          entry.getKey(), startsWithOver ? expansion.rewrite(value, node.location()) : node);
      earlier.add(entry.getKey());
      rest.remove(entry.getKey());
    }
    List<Component> steps = new ArrayList<>();
    if (startsWithOver) {
      steps.addAll(expansion.overSteps());
      steps.add(new Component("withColumn", new Node.Entries(together, written.location())));
      steps.add(expansion.dropStep());
    } else {
      steps.add(
          new Component("withColumn", new Node.Entries(together, locationOf(written, first))));
    }
    if (!rest.isEmpty()) {
      steps.add(new Component("withColumn", new Node.Entries(rest, written.location())));
    }
    return steps;
  }

  private static Location locationOf(Node.Entries entries, String name) {
    return requireNonNull(entries.get(name)).location();
  }

  private static boolean hasOver(Expression value) {
    return !value.find(Expression.Over.class).isEmpty();
  }

  private static boolean hasStar(Expression value) {
    return !Stars.expand(value, StructType.EMPTY).equals(value);
  }

  private static boolean hasSeveralWindows(Collection<? extends Expression> values) {
    return values.stream()
            .flatMap(value -> value.find(Expression.Over.class).stream())
            .map(over -> OverStep.withoutFrame(over.window()))
            .distinct()
            .count()
        > 1;
  }

  /**
   * Whether a value must wait for some earlier entries: a window reads one, or a star stands for
   * them.
   */
  private static boolean needsAny(Expression value, Set<String> earlier) {
    return (!earlier.isEmpty() && hasStar(value))
        || value.find(Expression.Over.class).stream()
            .flatMap(over -> over.find(Expression.ColumnReference.class).stream())
            .anyMatch(column -> earlier.contains(column.name()));
  }

  private static Expression keepingName(Expression item) {
    boolean namesItself =
        item instanceof Expression.Alias
            || item instanceof Expression.Star
            || FunctionCatalog.generatorOf(item).isPresent();
    return namesItself || !hasOver(item)
        ? item
        : new Expression.Alias(item, List.of(ColumnNames.of(item)));
  }

  private Node rewrite(Expression value, Location where) {
    return new Node.Attached(extract(Stars.expand(value, input)), where);
  }

  private Expression extract(Expression value) {
    return value instanceof Expression.Over over
        ? new Expression.ColumnReference(columns.computeIfAbsent(over, unused -> freeName()))
        : value.mapChildren(this::extract);
  }

  private String freeName() {
    String name;
    do {
      name = "_over" + ++lastNumber;
    } while (input.find(name) >= 0);
    return name;
  }

  private List<Component> overSteps() {
    Map<WindowDefinition, Map<String, Node>> byWindow = new LinkedHashMap<>();
    columns.forEach(
        (over, name) ->
            byWindow
                .computeIfAbsent(
                    OverStep.withoutFrame(over.window()), unused -> new LinkedHashMap<>())
                .put(name, new Node.Attached(over, location)));
    List<Component> steps = new ArrayList<>();
    Node.Entries shared = new Node.Entries(Map.of(), location);
    if (addsReadOrder()) {
      steps.add(readOrderStep(location));
    }
    if (addsReadOrder() || input.find(READ_ORDER) >= 0) {
      shared = shared.with("ties", Node.verbatim(READ_ORDER, location));
    }
    for (Map<String, Node> functions : byWindow.values()) {
      steps.add(
          new Component(
              OverStep.NAME, shared.with("columns", new Node.Entries(functions, location))));
    }
    return steps;
  }

  /** The first window's step gives its rows key by key, so the later ones need their read order. */
  private boolean addsReadOrder() {
    return input.find(READ_ORDER) < 0 && hasSeveralWindows(columns.keySet());
  }

  private Component dropStep() {
    List<String> added = new ArrayList<>(columns.values());
    if (addsReadOrder()) {
      added.add(READ_ORDER);
    }
    return dropStep(added, location);
  }

  private static Component dropStep(List<String> names, Location where) {
    return new Component(
        "drop",
        new Node.Items(
            names.stream().<Node>map(name -> Node.verbatim(name, where)).toList(), where));
  }

  private static Component readOrderStep(Location where) {
    return new Component(ReadOrderStep.NAME, Node.verbatim(READ_ORDER, where));
  }
}
