package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.StandIns;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.Names;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.expression.WindowDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replaces the names in a query's expressions with the plan's columns. */
record Resolver(Statement statement, Namespace scope, Map<String, WindowDefinition> windows) {

  /** Values for names, beside those of the scope. */
  interface Aliases {
    Aliases NONE = (name, isColumn) -> null;

    /** What a name stands for, or null to leave it to the scope. */
    @Nullable Expression find(String name, boolean isColumn);
  }

  Resolver(Statement statement, Namespace scope) {
    this(statement, scope, Map.of());
  }

  Located resolve(Located written) {
    return resolve(written, Aliases.NONE);
  }

  Located resolve(Located written, Aliases aliases) {
    return written.with(resolve(written.value(), aliases, written.at()));
  }

  /** The columns of a star; empty if it stands for the fields of a struct. */
  Optional<List<Namespace.Column>> columnsOf(Expression.Star star) {
    if (star.base() == null) {
      return Optional.of(scope.all(null));
    }
    return star.base() instanceof Expression.ColumnReference relation
        ? Optional.of(scope.all(relation.name())).filter(columns -> !columns.isEmpty())
        : Optional.empty();
  }

  /** The one column that a name means. */
  Namespace.Column column(@Nullable String qualifier, String name, int at) {
    List<Namespace.Column> found = scope.find(qualifier, name);
    if (found.isEmpty()) {
      List<String> known =
          scope.all(qualifier).stream().map(Namespace.Column::name).distinct().toList();
      throw statement.error(
          at,
          Names.unknown("column", name, known).detail()
              + statement
                  .isolationAt(at)
                  .map(
                      cause ->
                          "\n  A subquery with "
                              + cause
                              + " cannot name the outer query's columns. To match its rows with the outer ones, move it to `from`, have it select the columns to match, and join on those.")
                  .orElse(""));
    }
    List<String> meanings = found.stream().map(column -> "`" + column + "`").distinct().toList();
    if (found.size() > meanings.size()) {
      throw statement.error(
          at,
          "`"
              + name
              + "` is ambiguous: its subquery gives several columns of that name. Give them different names there.");
    } else if (found.size() > 1) {
      throw statement.error(
          at,
          "`"
              + name
              + "` is ambiguous: it could be "
              + String.join(" or ", meanings)
              + ". Qualify it with its relation's alias.");
    }
    return found.get(0);
  }

  private Expression resolve(Expression written, Aliases aliases, int at) {
    return statement.rewrite(
        written,
        node -> {
          if (node instanceof Expression.ColumnReference column) {
            return name(column, aliases, at);
          } else if (node instanceof Expression.Member member) {
            return qualified(member, at);
          } else if (node instanceof Expression.Over over) {
            return over(over, aliases, at);
          }
          return node instanceof Expression.Call call ? call(call, aliases, at) : null;
        });
  }

  private Expression name(Expression.ColumnReference column, Aliases aliases, int at) {
    boolean isColumn = !scope.find(null, column.name()).isEmpty();
    Expression alias = aliases.find(column.name(), isColumn);
    if (alias != null) {
      return alias;
    }
    return !isColumn && Volatility.namesClock(column.name())
        ? new Expression.Call(column.name().toLowerCase(Locale.ROOT))
        : placed(column(null, column.name(), statement.positionOf(column, at)));
  }

  /** A relation's column comes before the field of a column that has the relation's name. */
  private @Nullable Expression qualified(Expression.Member member, int at) {
    if (!(member.base() instanceof Expression.ColumnReference base)) {
      return null;
    }
    boolean isRelation =
        !scope.find(base.name(), member.name()).isEmpty()
            || (scope.find(null, base.name()).isEmpty() && !scope.all(base.name()).isEmpty());
    return isRelation
        ? placed(column(base.name(), member.name(), statement.positionOf(base, at)))
        : null;
  }

  /** An aggregate's own arguments see a column before an alias of the same name. */
  private Expression call(Expression.Call written, Aliases aliases, int at) {
    Aliases inner =
        FunctionCatalog.aggregateOf(written).isPresent()
            ? (name, isColumn) -> isColumn ? null : aliases.find(name, false)
            : aliases;
    boolean keepsNames = written.name().equals("struct");
    Expression.Call expanded =
        Stars.expand(
            written,
            star ->
                columnsOf(star)
                    .map(columns -> columns.stream().map(Resolver::spelled).toList())
                    .orElse(List.of(star)));
    return expanded.mapChildren(
        argument -> {
          Expression value = resolve(argument, inner, at);
          boolean isName =
              argument instanceof Expression.ColumnReference
                  || argument instanceof Expression.Member;
          return keepsNames && isName ? Steps.named(value, ColumnNames.of(argument)) : value;
        });
  }

  private Expression over(Expression.Over over, Aliases aliases, int at) {
    WindowDefinition window = over.window();
    String name = StandIns.nameOf(window);
    if (name != null) {
      window = windows.get(name);
      if (window == null) {
        throw statement.error(
            statement.positionOf(over.window().partitionBy().get(0), at),
            Names.unknown("window", name, windows.keySet()).detail());
      }
    }
    // No window may be defined by a window, so a cycle of them ends here.
    Resolver inner = new Resolver(statement, scope);
    return new Expression.Over(over.function(), window)
        .mapChildren(child -> inner.resolve(child, aliases, at));
  }

  /** A copy of a column's value, so that each use of it has its own place in the text. */
  private static Expression placed(Namespace.Column column) {
    return column.value() instanceof Expression.ColumnReference plain
        ? new Expression.ColumnReference(plain.name())
        : column.value();
  }

  private static Expression spelled(Namespace.Column column) {
    return column.qualifier() == null
        ? new Expression.ColumnReference(column.name())
        : new Expression.Member(new Expression.ColumnReference(column.qualifier()), column.name());
  }
}
