package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans one {@code select}, clause by clause in the order of their evaluation. */
final class SelectPlanner {
  private final Query.Select select;
  private final SelectBlock.Role role;
  private final Steps steps;
  private final Statement statement;
  private final FromPlanner from;
  private final Subqueries subqueries;
  private final RandomItems draws;

  SelectPlanner(Query.Select select, SelectBlock.Role role, Steps steps, FromPlanner from) {
    this.select = select;
    this.role = role;
    this.steps = steps;
    this.statement = steps.statement();
    this.from = from;
    subqueries = new Subqueries(steps, from, select.subqueries());
    draws = new RandomItems(steps, name -> from.freeName(null, name));
  }

  PlanNode plan() {
    FromPlanner.Relation input = filtered();
    Resolver resolver = new Resolver(statement, withWindowKey(input.scope()), select.windows());
    SelectList list = new SelectList(resolver, select.items(), draws::mark);
    Resolver.Aliases lastResort = (name, isColumn) -> isColumn ? null : list.alias(name);
    List<Located> values =
        new ArrayList<>(list.outputs().stream().map(SelectList.Output::value).toList());
    Aggregates groups =
        groupsBy(keys(new Resolver(statement, input.scope()), list, lastResort), input.rows());
    boolean groupsRows =
        !select.grouping().equals(Query.Grouping.NONE)
            || values.stream().anyMatch(Located::hasAggregate);
    // Of the input's columns, only the keys are left after grouping.
    Resolver.Aliases afterGroups =
        (name, isColumn) ->
            isColumn
                    && (!groupsRows
                        || groups.isKey(resolver.scope().find(null, name).get(0).value()))
                ? null
                : list.alias(name);
    List<Located> having =
        resolve(Located.conjunctsOf(select.grouping().having()), resolver, afterGroups);
    List<Located> qualify = qualify(resolver, list, afterGroups);
    List<Located> order =
        new ArrayList<>(
            select.sorting().order().stream().map(key -> sortKey(key, resolver, list)).toList());
    Stream.of(qualify, order)
        .flatMap(List::stream)
        .forEach(value -> Subqueries.refuseIn(value, statement));
    List<List<Located>> clauses = List.of(values, having, qualify, order);
    FromPlanner.Relation grouped = groupsRows ? grouped(input, groups, clauses) : input;
    PlanNode rows =
        subqueries.mark(
            having(draws.plan(grouped.rows(), clauses), grouped.scope(), having),
            grouped.scope(),
            values);
    rows = withTimeWindow(rows, List.of(values, qualify, order));
    WindowPlanner windows =
        new WindowPlanner(steps, rows, qualify, name -> from.freeName(null, name));
    Stream.of(values, order).forEach(clause -> clause.replaceAll(windows::afterWindows));
    rows = windows.plan(select.at());
    if (select.distinct()) {
      List<Located> overItems = overItems(order, outputs(values, list));
      values.replaceAll(windows::withPartitionKeys);
      return sorted(distinct(rows, outputs(values, list)), overItems);
    }
    values.replaceAll(windows::withPartitionKeys);
    return projected(sorted(rows, order), outputs(values, list));
  }

  private Aggregates groupsBy(List<Located> keys, PlanNode rows) {
    CanonicalForm canonical = new CanonicalForm(rows.output().schema());
    List<List<Integer>> sets = select.grouping().sets();
    if (sets.isEmpty()) {
      return new Aggregates(steps, keys, null, canonical);
    }
    Located id =
        new Located(
            new Expression.ColumnReference(from.freeName(null, "grouping_id()")), groupingAt());
    return new Aggregates(steps, keys, new GroupingSets(statement, keys, sets, id), canonical);
  }

  /** The groups of some rows. It has some clauses read those. */
  private FromPlanner.Relation grouped(
      FromPlanner.Relation input, Aggregates groups, List<List<Located>> clauses) {
    PlanNode rows = input.rows();
    for (List<Located> clause : clauses) {
      rows = subqueries.markInAggregates(rows, input.scope(), clause);
      clause.replaceAll(groups::overGroups);
    }
    return new FromPlanner.Relation(groups.plan(rows, groupingAt()), groups.keysOf(input.scope()));
  }

  private int groupingAt() {
    List<Located> keys = select.grouping().keys();
    return keys.isEmpty() ? select.at() : keys.get(0).at();
  }

  private PlanNode having(PlanNode groups, Namespace scope, List<Located> conditions) {
    PlanNode rows =
        steps.filter(groups, conditions.stream().filter(each -> !each.hasSubquery()).toList());
    for (Located condition : conditions) {
      rows = condition.hasSubquery() ? subqueries.filter(rows, scope, condition) : rows;
    }
    return rows;
  }

  /**
   * Gives a call of {@code window} that is no key of {@code group by} a column, and has some
   * clauses read that.
   */
  private PlanNode withTimeWindow(PlanNode rows, List<List<Located>> clauses) {
    List<Located> calls =
        clauses.stream()
            .flatMap(List::stream)
            .flatMap(
                value ->
                    value.value().find(Expression.Call.class).stream()
                        .filter(call -> call.name().equals("window"))
                        .map(call -> new Located(call, statement.positionOf(call, value.at()))))
            .toList();
    if (calls.isEmpty()) {
      return rows;
    }
    Located window = calls.get(0);
    for (Located call : calls) {
      if (!call.value().equals(window.value())) {
        throw statement.error(
            call.at(), "one `select` can have only one `window`. Compute the other in a subquery.");
      }
    }
    String column = from.freeName(null, "_time_window");
    clauses.forEach(
        clause ->
            clause.replaceAll(
                value ->
                    value.with(
                        statement.rewrite(
                            value.value(),
                            node ->
                                node.equals(window.value())
                                    ? new Expression.ColumnReference(column)
                                    : null))));
    return steps.assignWindows(rows, window, column);
  }

  /** The rows after {@code from}, its lateral views and {@code where}. */
  private FromPlanner.Relation filtered() {
    List<Located> conditions = Located.conjunctsOf(select.where());
    for (Located condition : conditions) {
      if (condition.hasAggregate() || condition.hasWindowFunction()) {
        throw statement.error(
            statement.positionOf(condition.value(), condition.at()),
            "`where` comes before aggregates and window functions. Test an aggregate in `having`, and a window function in `qualify`.");
      }
    }
    Map<Boolean, List<Located>> byLate =
        conditions.stream()
            .collect(
                Collectors.partitioningBy(
                    condition -> condition.hasSubquery() || needsViews(condition)));
    FromPlanner.Relation relation = from.plan(select.from(), requireNonNull(byLate.get(false)));
    for (Query.LateralView view : select.views()) {
      relation = from.plus(relation, view);
    }
    PlanNode rows = relation.rows();
    for (Located condition : requireNonNull(byLate.get(true))) {
      rows =
          subqueries.filter(
              rows, relation.scope(), new Resolver(statement, relation.scope()).resolve(condition));
    }
    return new FromPlanner.Relation(rows, relation.scope());
  }

  private boolean needsViews(Located condition) {
    return select.views().stream()
        .anyMatch(
            view ->
                view.names().isEmpty()
                    || condition.value().find(Expression.ColumnReference.class).stream()
                        .map(Expression.ColumnReference::name)
                        .anyMatch(
                            name ->
                                name.equalsIgnoreCase(view.alias())
                                    || view.names().stream().anyMatch(name::equalsIgnoreCase)));
  }

  /** A window among the keys has its function's name, and hides a column of that name. */
  private Namespace withWindowKey(Namespace scope) {
    Optional<Located> key =
        select.grouping().keys().stream()
            .filter(each -> Aggregates.isWindow(each.value()))
            .findFirst();
    if (key.isEmpty()) {
      return scope;
    }
    String name = ((Expression.Call) key.get().value()).name();
    Expression window = new Resolver(statement, scope).resolve(key.get()).value();
    return scope.shadowedBy(new Namespace.Column(null, name, window, false));
  }

  private List<Located> keys(Resolver resolver, SelectList list, Resolver.Aliases aliases) {
    if (select.grouping().byAll()) {
      return list.outputs().stream()
          .map(output -> draws.unmarked(output.value()))
          .filter(
              value ->
                  !value.hasAggregate()
                      && !value.hasWindowFunction()
                      && !value.value().find(Expression.ColumnReference.class).isEmpty())
          .toList();
    }
    List<Located> keys =
        select.grouping().keys().stream()
            .map(key -> list.ordinal(key).orElseGet(() -> resolver.resolve(key, aliases)))
            .map(draws::unmarked)
            .toList();
    keys.forEach(key -> Subqueries.refuseIn(key, statement));
    return keys;
  }

  private static List<Located> resolve(
      List<Located> written, Resolver resolver, Resolver.Aliases aliases) {

    return written.stream()
        .map(value -> resolver.resolve(value, aliases))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /**
   * As in Spark, an alias hides a column of its name, unless the clause has a window function that
   * the select list lacks. A condition with a window function sees the column first.
   */
  private List<Located> qualify(Resolver resolver, SelectList list, Resolver.Aliases columnsFirst) {
    List<Located> conditions = Located.conjunctsOf(select.qualify());
    List<Expression.Over> selected =
        select.items().stream()
            .flatMap(item -> item.value().find(Expression.Over.class).stream())
            .toList();
    Resolver.Aliases aliases =
        conditions.stream()
                .allMatch(each -> selected.containsAll(each.value().find(Expression.Over.class)))
            ? (name, isColumn) -> list.alias(name)
            : columnsFirst;
    return conditions.stream()
        .map(each -> resolver.resolve(each, each.hasWindowFunction() ? columnsFirst : aliases))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Located sortKey(Located key, Resolver resolver, SelectList list) {
    if (key.value() instanceof Expression.Ordering ordering) {
      return key.with(
          ordering.mapChildren(value -> sortKey(key.with(value), resolver, list).value()));
    }
    return list.ordinal(key)
        .orElseGet(() -> resolver.resolve(key, (name, isColumn) -> list.alias(name)));
  }

  /** Only a static table, and an aggregate in complete mode, have all their rows at once. */
  private boolean isWhole(PlanNode rows) {
    return rows.output().bounded()
        || (rows.output().aggregated() && steps.graph().mode() == OutputMode.COMPLETE);
  }

  private PlanNode sorted(PlanNode rows, List<Located> order) {
    Located limit = select.sorting().limit();
    if (limit == null && order.isEmpty()) {
      return rows;
    }
    int at = order.isEmpty() ? requireNonNull(limit).at() : select.sorting().order().get(0).at();
    if (!isWhole(rows)) {
      throw statement
          .error(
              at,
              (order.isEmpty() ? "`limit`" : "`order by`")
                  + " needs all the rows, and a stream has no end.")
          .withNote(
              "For the first rows so far, use `qualify row_number() over (order by ...) <= 10`, with `partition by window` for those of each window. An aggregate can be sorted in `outputMode: complete`.");
    }
    return steps.top(
        rows,
        limit == null ? new Expression.Literal(Primitive.INT, Integer.MAX_VALUE) : limit.value(),
        order,
        at);
  }

  /**
   * The select list with its final values. A subquery, and a later member of a union, may repeat a
   * name.
   */
  private List<SelectList.Output> outputs(List<Located> values, SelectList list) {
    List<SelectList.Output> outputs = new ArrayList<>();
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Located value : values) {
      List<String> names = list.outputs().get(outputs.size()).names();
      if (names.size() == 1 && role == SelectBlock.Role.BY_POSITION) {
        names = List.of("_" + (outputs.size() + 1));
      } else if (names.size() == 1
          && role == SelectBlock.Role.SUBQUERY
          && !taken.add(names.get(0))) {
        names = List.of(RepeatedNames.marked(names.get(0), outputs.size()));
      }
      outputs.add(new SelectList.Output(value, names));
    }
    return outputs;
  }

  /** Sort keys over the columns of the select list, which are all that {@code distinct} leaves. */
  private List<Located> overItems(List<Located> order, List<SelectList.Output> outputs) {
    Map<Expression, String> columns = new HashMap<>();
    outputs.stream()
        .filter(output -> output.names().size() == 1)
        .forEach(output -> columns.putIfAbsent(output.value().value(), output.names().get(0)));
    return order.stream()
        .map(
            key ->
                key.with(
                    statement.rewrite(
                        key.value(),
                        node -> {
                          if (node instanceof Expression.ColumnReference
                              && !columns.containsKey(node)) {
                            throw statement.error(
                                statement.positionOf(node, key.at()),
                                "after `select distinct`, `order by` can use only what is in the select list");
                          }
                          return columns.containsKey(node) && !(node instanceof Expression.Literal)
                              ? new Expression.ColumnReference(requireNonNull(columns.get(node)))
                              : null;
                        })))
        .toList();
  }

  private PlanNode distinct(PlanNode rows, List<SelectList.Output> outputs) {
    List<Located> items = outputs.stream().map(SelectList.Output::asItem).toList();
    int at = select.at();
    // A deduplication cannot take a row back, and needs state.
    if (rows.output().changes() != null) {
      return steps.aggregate(rows, items, Map.of(), at);
    }
    PlanNode all = steps.select(rows, items, at);
    return isWhole(all)
        ? steps.aggregateWhole(all, Steps.columnsOf(all, at), Map.of(), at)
        : steps.add("dropDuplicates", statement.properties(at), List.of(all), List.of(), at);
  }

  private PlanNode projected(PlanNode rows, List<SelectList.Output> outputs) {
    List<Located> items = new ArrayList<>(outputs.stream().map(SelectList.Output::asItem).toList());
    items.addAll(ChangeKeys.missingFrom(outputs, rows.output(), role, statement, select.at()));
    return steps.select(rows, items, select.at());
  }
}
