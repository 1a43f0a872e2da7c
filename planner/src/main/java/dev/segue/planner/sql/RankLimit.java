package dev.segue.planner.sql;

import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A condition that keeps only the first ranks.
 *
 * @param rank what it compares
 * @param count the greatest rank that passes
 * @param isExact whether all the ranks up to that pass
 */
record RankLimit(Expression rank, Expression count, boolean isExact) {
  private static final Map<String, String> MIRRORED = Map.of(">=", "<=", ">", "<", "=", "=");

  static Optional<RankLimit> in(Expression condition) {
    if (!(condition instanceof Expression.Call call) || call.arguments().size() < 2) {
      return Optional.empty();
    }
    List<Expression> operands = call.arguments();
    if (call.name().equals("in")) {
      return greatestOf(operands.get(0), operands.subList(1, operands.size()));
    } else if (call.name().equals("between")) {
      return of("=", operands.get(0), operands.get(2))
          .map(limit -> new RankLimit(limit.rank(), limit.count(), false));
    }
    return of(call.name(), operands.get(0), operands.get(1))
        .or(() -> of(MIRRORED.getOrDefault(call.name(), ""), operands.get(1), operands.get(0)));
  }

  /** Whether an expression is {@code row_number()} or {@code rank()} over a window. */
  static boolean isRanking(Expression value) {
    return value instanceof Expression.Over over
        && over.function() instanceof Expression.Call call
        && call.arguments().isEmpty()
        && (call.name().equals("row_number") || call.name().equals("rank"));
  }

  /**
   * A subquery that also qualifies by the limit which its reader puts on one of its ranks; empty if
   * there is none.
   */
  static Optional<Query> pushedInto(Query subquery, From.Relation relation, Query.Select reader) {
    if (!(subquery instanceof Query.Select select)
        || select.sorting().limit() != null
        || !relation.columns().isEmpty()) {
      return Optional.empty();
    }
    List<Located> conditions =
        new ArrayList<>(
            Located.conjunctsOf(
                isFilteredByWhere(reader.from(), relation) ? reader.where() : null));
    addJoinConditions(reader.from(), relation, conditions);
    for (Located condition : conditions) {
      RankLimit limit = in(condition.value()).orElse(null);
      for (Query.Item item : select.items()) {
        if (limit != null
            && isRanking(item.value())
            && item.names().size() == 1
            && limit.isOn(relation, item.names().get(0))) {
          List<Located> qualify = new ArrayList<>(Located.conjunctsOf(select.qualify()));
          qualify.add(condition.with(new Expression.Call("<=", item.value(), limit.count())));
          return Optional.of(
              select.with(select.distinct(), Located.allOf(qualify), select.sorting()));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Whether {@code where} only drops what a relation's rows give. It cannot see the right side of a
   * semi or anti join. Without some versions, an {@code asof join} would match others.
   */
  private static boolean isFilteredByWhere(From from, From.Relation relation) {
    if (!(from instanceof From.Join join)) {
      return true;
    }
    return join.right().relations().contains(relation)
        ? join.kind().givesRight() && !join.asOf() && isFilteredByWhere(join.right(), relation)
        : isFilteredByWhere(join.left(), relation);
  }

  private static void addJoinConditions(
      From from, From.Relation relation, List<Located> conditions) {
    if (from instanceof From.Join join) {
      boolean dropsRight = join.kind() != From.Kind.RIGHT && join.kind() != From.Kind.FULL;
      if (join.right().equals(relation)
          ? dropsRight
          : join.kind() == From.Kind.INNER && join.left().equals(relation)) {
        conditions.addAll(Located.conjunctsOf(join.on()));
      }
      addJoinConditions(join.left(), relation, conditions);
      addJoinConditions(join.right(), relation, conditions);
    }
  }

  private boolean isOn(From.Relation relation, String column) {
    if (rank instanceof Expression.Member member) {
      return member.name().equalsIgnoreCase(column)
          && member.base() instanceof Expression.ColumnReference base
          && base.name().equalsIgnoreCase(relation.qualifier());
    }
    return rank instanceof Expression.ColumnReference plain
        && plain.name().equalsIgnoreCase(column);
  }

  /** The limit of {@code rank in (1, 2)}; empty unless the list has only whole numbers. */
  private static Optional<RankLimit> greatestOf(Expression rank, List<Expression> list) {
    int greatest = 0;
    for (Expression item : list) {
      if (!(item instanceof Expression.Literal literal
          && literal.value() instanceof Integer number)) {
        return Optional.empty();
      }
      greatest = Math.max(greatest, number);
    }
    return Optional.of(new RankLimit(rank, new Expression.Literal(Primitive.INT, greatest), false));
  }

  private static Optional<RankLimit> of(String operator, Expression rank, Expression bound) {
    Integer number =
        bound instanceof Expression.Literal literal
                && literal.type().isIntegral()
                && literal.value() instanceof Number whole
                && whole.longValue() >= 0
            ? Integer.valueOf((int) Math.min(whole.longValue(), Integer.MAX_VALUE))
            : null;
    if ((number == null && !(bound instanceof Expression.Variable))
        || !Set.of("<=", "<", "=").contains(operator)) {
      return Optional.empty();
    }
    if (number != null && operator.equals("<")) {
      return Optional.of(
          new RankLimit(
              rank, new Expression.Literal(Primitive.INT, Math.max(0, number - 1)), true));
    }
    return Optional.of(
        new RankLimit(rank, bound, operator.equals("<=") || Objects.equals(number, 1)));
  }
}
