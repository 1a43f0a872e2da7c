package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.StandIns;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.Names;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@code from} clause, and puts each condition of {@code where} as early as it can stand.
 */
final class FromPlanner {
  private final Steps steps;
  private final Statement statement;
  private final Function<From.Relation, PlanNode> inputs;
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** A node, with the names that a query knows its columns by. */
  record Relation(PlanNode rows, Namespace scope) {}

  /**
   * A subquery in an expression.
   *
   * @param rows those that meet the conditions which need nothing else
   * @param correlation its other conditions
   */
  record Correlated(PlanNode rows, List<Located> correlation, List<Located> items) {}

  /**
   * A part of the clause whose names are resolved.
   *
   * @param columns all that its relations have, by their names in the plan
   * @param planner gives its rows that meet some conditions
   */
  private record Part(
      Namespace scope,
      Set<String> columns,
      boolean isStatic,
      Function<List<Located>, PlanNode> planner) {
    /**
     * Whether a condition can be tested on this part alone. A static table is read once, so it sees
     * neither variables nor the clock. A random value is drawn for each row of the whole.
     */
    boolean decides(Located condition) {
      return !condition.value().find(Expression.ColumnReference.class).isEmpty()
          && !Volatility.isRandom(condition.value())
          && suffices(condition.value());
    }

    /** Whether it has all that a condition reads. */
    boolean suffices(Expression test) {
      return test.find(Expression.ColumnReference.class).stream()
              .allMatch(column -> columns.contains(column.name()))
          && !(isStatic
              && (Volatility.varies(test) || !test.find(Expression.Variable.class).isEmpty()));
    }
  }

  FromPlanner(Steps steps, Function<From.Relation, PlanNode> inputs) {
    this.steps = steps;
    this.statement = steps.statement();
    this.inputs = inputs;
  }

  /** The rows of a clause that meet some conditions, which are not resolved yet. */
  Relation plan(From from, List<Located> conditions) {
    Part whole = resolve(from);
    Resolver resolver = new Resolver(statement, whole.scope());
    return new Relation(
        whole.planner().apply(conditions.stream().map(resolver::resolve).toList()), whole.scope());
  }

  /** A subquery that may name the columns of the query around it. */
  Correlated plan(Query.Select subquery, Namespace outer) {
    Part whole = resolve(subquery.from());
    Resolver resolver = new Resolver(statement, new Namespace(whole.scope().columns(), outer));
    Map<Boolean, List<Located>> byOwn =
        Located.conjunctsOf(subquery.where()).stream()
            .map(resolver::resolve)
            .collect(Collectors.partitioningBy(condition -> whole.suffices(condition.value())));
    return new Correlated(
        whole.planner().apply(requireNonNull(byOwn.get(true))),
        requireNonNull(byOwn.get(false)),
        new SelectList(resolver, subquery.items(), UnaryOperator.identity())
            .outputs().stream().map(SelectList.Output::value).toList());
  }

  /** A relation with a generator's columns after its own. */
  Relation plus(Relation relation, Query.LateralView view) {
    Located generator = new Resolver(statement, relation.scope()).resolve(view.generator());
    Subqueries.refuseIn(generator, statement);
    List<String> names =
        view.names().isEmpty()
            ? steps
                .select(relation.rows(), List.of(generator), generator.at())
                .output()
                .schema()
                .names()
            : view.names();
    List<String> stored = names.stream().map(name -> freeName(view.alias(), name)).toList();
    List<Located> items = Steps.columnsOf(relation.rows(), generator.at());
    items.add(generator.with(new Expression.Alias(generator.value(), stored)));
    return new Relation(
        steps.select(relation.rows(), items, generator.at()),
        relation
            .scope()
            .plus(
                IntStream.range(0, names.size())
                    .mapToObj(
                        index ->
                            new Namespace.Column(
                                view.alias(),
                                names.get(index),
                                new Expression.ColumnReference(stored.get(index)),
                                false))
                    .toList()));
  }

  /** A column's name in the plan: its own, unless an earlier column has that. */
  String freeName(@Nullable String qualifier, String name) {
    return Names.free(
        taken.contains(name) && qualifier != null ? qualifier + "." + name : name, taken::add);
  }

  private Part resolve(From from) {
    return from instanceof From.Join join ? join(join) : relation((From.Relation) from);
  }

  private Part relation(From.Relation relation) {
    PlanNode input = inputs.apply(relation);
    List<String> own = input.output().schema().names();
    long visible = own.stream().filter(name -> !ChangeKeys.isCarried(name)).count();
    if (!relation.columns().isEmpty() && relation.columns().size() != visible) {
      throw statement.error(
          relation.at(),
          "this has "
              + visible
              + " columns, but "
              + relation.columns().size()
              + " names are given for them");
    }
    List<Namespace.Column> columns = new ArrayList<>();
    List<Located> items = new ArrayList<>();
    for (String name : own) {
      String stored = freeName(ChangeKeys.isCarried(name) ? null : relation.qualifier(), name);
      items.add(
          new Located(Steps.named(new Expression.ColumnReference(name), stored), relation.at()));
      if (!ChangeKeys.isCarried(name)) {
        columns.add(
            new Namespace.Column(
                relation.qualifier(),
                relation.columns().isEmpty()
                    ? RepeatedNames.unmarked(name)
                    : relation.columns().get(columns.size()),
                new Expression.ColumnReference(stored),
                false));
      }
    }
    PlanNode rows =
        items.stream().anyMatch(item -> item.value() instanceof Expression.Alias)
            ? steps.select(input, items, relation.at())
            : input;
    return new Part(
        new Namespace(columns),
        Set.copyOf(rows.output().schema().names()),
        rows.output().bounded(),
        conditions -> steps.filter(rows, conditions));
  }

  private Part join(From.Join join) {
    Part left = resolve(join.left());
    Part right = resolve(join.right());
    Resolver resolver = new Resolver(statement, left.scope().plus(right.scope().columns()));
    UsingColumns using = UsingColumns.of(join, left.scope(), right.scope(), statement);
    List<Located> on = new ArrayList<>(using.conditions());
    String operator = StandIns.operatorOf(join);
    on.addAll(
        operator != null
            ? sameRow(operator, left, right, join.at())
            : Located.conjunctsOf(join.on()).stream().map(resolver::resolve).toList());
    on.forEach(condition -> Subqueries.refuseIn(condition, statement));
    Set<String> columns = new HashSet<>(left.columns());
    columns.addAll(right.columns());
    return new Part(
        using.scope(),
        columns,
        left.isStatic() && right.isStatic(),
        where -> joined(join, left, right, on, where));
  }

  /** The conditions of {@code intersect} or {@code except}, under which null equals null. */
  private List<Located> sameRow(String operator, Part left, Part right, int at) {
    List<Namespace.Column> here = left.scope().all(null);
    List<Namespace.Column> there = right.scope().all(null);
    if (!right.isStatic()) {
      throw statement.error(
          at,
          "`"
              + operator
              + "` cannot have a stream after it, since that never ends. Use a `semi` or `anti` join with a bound on time.");
    } else if (here.size() != there.size()) {
      throw statement.error(
          at,
          "`"
              + operator
              + "` matches columns by position, but the first query has "
              + here.size()
              + " and the second has "
              + there.size());
    }
    return IntStream.range(0, here.size())
        .mapToObj(
            column ->
                new Located(
                    new Expression.Call("<=>", here.get(column).value(), there.get(column).value()),
                    at))
        .toList();
  }

  /**
   * A condition may move to a side, unless the join then gives rows in place of those that it
   * removes.
   */
  private PlanNode joined(
      From.Join join, Part left, Part right, List<Located> on, List<Located> where) {
    From.Kind kind = join.kind();
    boolean isInner = kind == From.Kind.INNER && !join.asOf();
    List<Located> ofLeft = new ArrayList<>();
    List<Located> ofRight = new ArrayList<>();
    List<Located> ofPairs = new ArrayList<>();
    List<Located> after = new ArrayList<>();
    for (Located condition : on) {
      boolean toLeft =
          (isInner || kind == From.Kind.RIGHT || kind == From.Kind.SEMI) && left.decides(condition);
      boolean toRight =
          !join.asOf()
              && kind != From.Kind.RIGHT
              && kind != From.Kind.FULL
              && right.decides(condition);
      (toLeft ? ofLeft : toRight ? ofRight : ofPairs).add(condition);
    }
    for (Located condition : where) {
      boolean toLeft = kind != From.Kind.RIGHT && kind != From.Kind.FULL && left.decides(condition);
      boolean toRight = (isInner || kind == From.Kind.RIGHT) && right.decides(condition);
      // Next to a condition of its own, a join leaves the filters out, so that an edit of those
      // keeps its state.
      boolean toPairs =
          isInner
              && (on.isEmpty() || isComparison(condition))
              && !Volatility.isRandom(condition.value());
      (toLeft ? ofLeft : toRight ? ofRight : toPairs ? ofPairs : after).add(condition);
    }
    return steps.filter(
        pair(join, left.planner().apply(ofLeft), right.planner().apply(ofRight), ofPairs), after);
  }

  private PlanNode pair(From.Join join, PlanNode left, PlanNode right, List<Located> conditions) {
    if (join.asOf()) {
      return new AsOfPlanner(steps, join, name -> freeName(null, name))
          .plan(left, right, conditions);
    } else if (left.output().bounded() && right.output().bounded()) {
      return ofTables(join, left, right, conditions);
    } else if (!left.output().bounded()) {
      return steps.join(left, right, join.kind(), conditions, join.at());
    } else if (join.kind() != From.Kind.INNER && join.kind() != From.Kind.RIGHT) {
      throw statement.error(
          join.at(),
          "this join would have to give the rows of a static table once the stream has ended, which it never does. Put the stream on the left, or use an inner join.");
    }
    return steps.join(
        right,
        left,
        join.kind() == From.Kind.RIGHT ? From.Kind.LEFT : From.Kind.INNER,
        conditions,
        join.at());
  }

  /**
   * A step gives the unmatched rows only of its first input, so those of the right table need the
   * sides swapped.
   */
  private PlanNode ofTables(
      From.Join join, PlanNode left, PlanNode right, List<Located> conditions) {
    int at = join.at();
    if (join.kind() == From.Kind.RIGHT) {
      return steps.join(right, left, From.Kind.LEFT, conditions, at);
    } else if (join.kind() != From.Kind.FULL) {
      return steps.join(left, right, join.kind(), conditions, at);
    }
    List<Located> padded = new ArrayList<>();
    for (Field column : left.output().schema().fields()) {
      padded.add(
          new Located(Steps.named(new Expression.Literal(column.type(), null), column.name()), at));
    }
    padded.addAll(Steps.columnsOf(right, at));
    return steps
        .graph()
        .union(
            List.of(
                steps.join(left, right, From.Kind.LEFT, conditions, at),
                steps.select(steps.join(right, left, From.Kind.ANTI, conditions, at), padded, at)));
  }

  /** Whether a join could use a condition as a key or a bound. */
  private static boolean isComparison(Located condition) {
    return condition.value() instanceof Expression.Call call
        && Set.of("=", "<=>", "<", "<=", ">", ">=", "between").contains(call.name());
  }
}
