package dev.segue.planner.sql;

import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The names after a join, in which {@code using} has merged some columns.
 *
 * @param conditions the equalities of those columns
 */
record UsingColumns(Namespace scope, List<Located> conditions) {
  static UsingColumns of(From.Join join, Namespace left, Namespace right, Statement statement) {
    List<Namespace.Column> merged = new ArrayList<>();
    Set<Namespace.Column> replaced = new HashSet<>();
    List<Located> conditions = new ArrayList<>();
    for (Located key : join.using() == null ? common(left, right, join.at()) : join.using()) {
      String name = ((Expression.ColumnReference) key.value()).name();
      Namespace.Column here = new Resolver(statement, left).column(null, name, key.at());
      Namespace.Column there = new Resolver(statement, right).column(null, name, key.at());
      conditions.add(key.with(new Expression.Call("=", here.value(), there.value())));
      replaced.addAll(List.of(here, there));
      Expression value =
          switch (join.kind()) {
            case RIGHT -> there.value();
            case FULL -> new Expression.Call("coalesce", here.value(), there.value());
            default -> here.value();
          };
      merged.add(new Namespace.Column(null, here.name(), value, false));
    }
    Namespace sides = join.kind().givesRight() ? left.plus(right.columns()) : left;
    return new UsingColumns(
        new Namespace(merged)
            .plus(
                sides.columns().stream()
                    .map(column -> replaced.contains(column) ? column.merged() : column)
                    .toList()),
        conditions);
  }

  private static List<Located> common(Namespace left, Namespace right, int at) {
    return left.all(null).stream()
        .map(Namespace.Column::name)
        .filter(name -> !right.find(null, name).isEmpty())
        .map(name -> new Located(new Expression.ColumnReference(name), at))
        .toList();
  }
}
