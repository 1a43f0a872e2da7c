package dev.segue.planner.sql;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.step.Component;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds the steps that a query stands for, and marks the place in its text when one is refused. */
record Steps(Statement statement, GraphBuilder graph) {
  private static final String AGGREGATE_WHOLE = "aggregateTable";

  PlanNode filter(PlanNode rows, List<Located> conditions) {
    if (conditions.isEmpty()) {
      return rows;
    }
    Located all = Located.allOf(conditions);
    return add(
        "filter", statement.attach(all.value(), all.at()), List.of(rows), conditions, all.at());
  }

  PlanNode select(PlanNode rows, List<Located> items, int at) {
    return add("select", statement.attach(items, at), List.of(rows), items, at);
  }

  /** Rows with more columns after their own. */
  PlanNode withColumns(PlanNode rows, Map<String, Located> values) {
    if (values.isEmpty()) {
      return rows;
    }
    int at = values.values().iterator().next().at();
    return add("withColumn", byName(values, at), List.of(rows), List.copyOf(values.values()), at);
  }

  PlanNode join(PlanNode left, PlanNode right, From.Kind kind, List<Located> conditions, int at) {
    Located condition =
        conditions.isEmpty()
            ? new Located(new Expression.Literal(Primitive.BOOLEAN, true), at)
            : Located.allOf(conditions);
    return add(
        "join",
        how(kind, at).with("condition", statement.attach(condition.value(), condition.at())),
        List.of(left, right),
        conditions,
        at);
  }

  /** The first rows of each batch, or of a static table. */
  PlanNode top(PlanNode rows, Expression count, List<Located> order, int at) {
    return add(
        "top",
        statement
            .properties(at)
            .with("n", statement.attach(count, at))
            .with("orderBy", statement.attach(order, at)),
        List.of(rows),
        order,
        at);
  }

  PlanNode aggregate(PlanNode rows, List<Located> keys, Map<String, Located> calls, int at) {
    return group(rows.output().bounded() ? AGGREGATE_WHOLE : "aggregate", rows, keys, calls, at);
  }

  /** The groups of rows that come all at once, which need no state. */
  PlanNode aggregateWhole(PlanNode rows, List<Located> keys, Map<String, Located> calls, int at) {
    return group(AGGREGATE_WHOLE, rows, keys, calls, at);
  }

  private PlanNode group(
      String step, PlanNode rows, List<Located> keys, Map<String, Located> calls, int at) {
    return add(
        step,
        statement
            .properties(at)
            .with("groupBy", statement.attach(keys, at))
            .with("compute", byName(calls, at)),
        List.of(rows),
        Stream.concat(keys.stream(), calls.values().stream()).toList(),
        at);
  }

  /** Each row once for each of its windows, with that as a new column. */
  PlanNode assignWindows(PlanNode rows, Located window, String column) {
    int at = window.at();
    return add(
        "assignWindows",
        statement
            .properties(at)
            .with("window", statement.attach(window.value(), at))
            .with("as", statement.name(column, at)),
        List.of(rows),
        List.of(),
        at);
  }

  Node.Entries how(From.Kind kind, int at) {
    return statement.properties(at).with("how", statement.name(Scalars.spell(kind), at));
  }

  /**
   * Adds any step.
   *
   * @param parts the expressions among its properties
   */
  PlanNode add(String step, Node properties, List<PlanNode> inputs, List<Located> parts, int at) {
    try {
      return graph.step(new Component(step, properties), inputs);
    } catch (SegueException e) {
      StructType columns =
          new StructType(
              inputs.stream().flatMap(input -> input.output().schema().fields().stream()).toList());
      int place =
          parts.stream()
              .flatMap(
                  part ->
                      faultIn(part.value(), columns, e)
                          .map(node -> statement.positionOf(node, part.at()))
                          .stream())
              .findFirst()
              .orElse(at);
      throw statement.error(place, e.detail());
    }
  }

  /** A node's columns, as the items of a {@code select}. */
  static List<Located> columnsOf(PlanNode rows, int at) {
    return rows.output().schema().names().stream()
        .map(name -> new Located(new Expression.ColumnReference(name), at))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** A value with a name, which a column may have already. */
  static Expression named(Expression value, String name) {
    return value.equals(new Expression.ColumnReference(name))
        ? value
        : new Expression.Alias(value, List.of(name));
  }

  private Node byName(Map<String, Located> values, int at) {
    Map<String, Node> entries = new LinkedHashMap<>();
    values.forEach((name, value) -> entries.put(name, statement.attach(value.value(), value.at())));
    return new Node.Entries(entries, statement.source().locate(at));
  }

  /** The innermost part of an expression that fails as its step did. */
  private Optional<Expression> faultIn(
      Expression node, StructType columns, SegueException failure) {
    try {
      graph.check(node, columns);
      return Optional.empty();
    } catch (SegueException own) {
      return node.children().stream()
          .flatMap(child -> faultIn(child, columns, failure).stream())
          .findFirst()
          .or(
              () ->
                  failure.detail().contains(own.detail().lines().findFirst().orElseThrow())
                      ? Optional.of(node)
                      : Optional.empty());
    }
  }
}
