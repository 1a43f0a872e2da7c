package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A select list with its stars expanded and its names resolved. An item may use the aliases before
 * it.
 */
final class SelectList {
  private static final String NO_FIELDS =
      "`except` takes the columns of relations, not the fields of a struct. List the fields that you want.";

  private final Statement statement;
  private final List<Output> outputs = new ArrayList<>();
  private final Map<String, Located> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int substituted;

  /**
   * A column of the result, or the several of a generator or a struct's star.
   *
   * @param names none if the value names its own columns
   */
  record Output(Located value, List<String> names) {
    Located asItem() {
      return names.isEmpty()
          ? value
          : value.with(
              names.size() == 1
                  ? Steps.named(value.value(), names.get(0))
                  : new Expression.Alias(value.value(), names));
    }
  }

  /** {@code marker} sees each item that gives one value, before anything refers to it. */
  SelectList(Resolver resolver, List<Query.Item> items, UnaryOperator<Located> marker) {
    statement = resolver.statement();
    for (Query.Item item : items) {
      Optional<List<Namespace.Column>> starred =
          item.value() instanceof Expression.Star star
              ? resolver.columnsOf(star)
              : Optional.empty();
      if (starred.isPresent()) {
        addAll(starred.get(), item, resolver);
      } else {
        add(item, resolver, marker);
      }
    }
  }

  List<Output> outputs() {
    return outputs;
  }

  /**
   * The value of an alias, or null. Aliases that use each other could double the query's size at
   * each one.
   */
  @Nullable Expression alias(String name) {
    Located value = aliases.get(name);
    if (value == null) {
      return null;
    }
    substituted += value.value().find(Expression.class).size();
    if (substituted > Limits.QUERY_ALIAS_TERMS) {
      throw statement.error(
          value.at(),
          "its aliases stand for more terms than the limit of "
              + Limits.QUERY_ALIAS_TERMS
              + ". Compute some of them in a subquery.");
    }
    return value.value();
  }

  /**
   * The item that a whole number stands for in {@code group by} or {@code order by}; empty for any
   * other key.
   */
  Optional<Located> ordinal(Located key) {
    if (!(key.value() instanceof Expression.Literal literal
        && literal.value() instanceof Integer number)) {
      return Optional.empty();
    }
    if (outputs.stream()
        .limit(Math.max(number, 0))
        .anyMatch(output -> output.value().value() instanceof Expression.Star)) {
      throw statement.error(
          key.at(),
          "a number cannot count the fields of a struct's star. Name the column instead.");
    }
    if (number < 1 || number > outputs.size()) {
      throw statement.error(
          key.at(), "there is no column " + number + ": the select list has " + outputs.size());
    }
    return Optional.of(outputs.get(number - 1).value());
  }

  private void add(Query.Item item, Resolver resolver, UnaryOperator<Located> marker) {
    if (!item.except().isEmpty()) {
      throw statement.error(item.at(), NO_FIELDS);
    }
    Located value =
        resolver.resolve(
            new Located(item.value(), item.at()),
            (name, isColumn) -> isColumn ? null : alias(name));
    boolean namesItself =
        item.value() instanceof Expression.Star
            || FunctionCatalog.generatorOf(item.value()).isPresent();
    if (namesItself) {
      outputs.add(new Output(value, item.names()));
      return;
    }
    Located marked = marker.apply(value);
    outputs.add(
        new Output(
            marked,
            item.names().isEmpty()
                ? List.of(
                    nameOf(item.value() instanceof Expression.Call ? value.value() : item.value()))
                : item.names()));
    if (item.names().size() == 1) {
      aliases.putIfAbsent(item.names().get(0), marked);
    }
  }

  private static String nameOf(Expression value) {
    return Aggregates.isWindow(value) ? ((Expression.Call) value).name() : ColumnNames.of(value);
  }

  private void addAll(List<Namespace.Column> columns, Query.Item star, Resolver resolver) {
    Resolver own = new Resolver(statement, new Namespace(columns));
    List<Namespace.Column> kept = new ArrayList<>(columns);
    for (Located except : star.except()) {
      Expression left =
          (except.value() instanceof Expression.Member ? resolver : own).resolve(except).value();
      if (!kept.removeIf(column -> column.value().equals(left))) {
        throw statement.error(
            except.at(),
            left instanceof Expression.Member
                ? NO_FIELDS
                : "`except` takes columns of its star, each once");
      }
    }
    kept.forEach(
        column ->
            outputs.add(
                new Output(new Located(column.value(), star.at()), List.of(column.name()))));
  }
}
