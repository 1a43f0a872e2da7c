package dev.segue.planner.sql.syntax;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.WindowDefinition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written, before its names are resolved. */
public sealed interface Query {
  /** Its position in the text. */
  int at();

  /** A stream, a static table or a {@code with} definition. */
  record Name(String name, int at) implements Query {}

  /** What a {@code select} with no {@code from} reads. */
  record OneRow(int at) implements Query {}

  /** Queries that are read in turn, or together. */
  record Combination(boolean inTurn, List<Query> parts, int at) implements Query {}

  /** {@code with name as (definition) body}. */
  record With(String name, Query definition, Query body, int at) implements Query {}

  /**
   * One {@code select}.
   *
   * @param subqueries those that its expressions refer to by index. Each is {@link Select#isPlain}
   */
  record Select(
      boolean distinct,
      List<Item> items,
      From from,
      List<LateralView> views,
      @Nullable Located where,
      Grouping grouping,
      Map<String, WindowDefinition> windows,
      @Nullable Located qualify,
      Sorting sorting,
      List<Select> subqueries,
      int at)
      implements Query {
    /** {@code select * from (query)}, with other names for its columns if there are any. */
    static Select all(Query query, List<String> columns, boolean distinct) {
      return of(
          new Expression.Star(null),
          new From.Relation(query, null, null, columns, query.at()),
          distinct,
          query.at());
    }

    /** A {@code select} with one item and no other clause. */
    static Select of(Expression item, From from, boolean distinct, int at) {
      return new Select(
          distinct,
          List.of(new Item(item, List.of(), List.of(), at)),
          from,
          List.of(),
          null,
          Grouping.NONE,
          Map.of(),
          null,
          Sorting.NONE,
          List.of(),
          at);
    }

    public Select with(boolean isDistinct, @Nullable Located qualifying, Sorting sorted) {
      return new Select(
          isDistinct,
          items,
          from,
          views,
          where,
          grouping,
          windows,
          qualifying,
          sorted,
          subqueries,
          at);
    }

    /**
     * Whether it has only a {@code from}, a {@code where}, and items of one value each, which may
     * be aggregates.
     */
    boolean isPlain() {
      return beyondPlain() == null;
    }

    /** What keeps it from being {@link #isPlain}, in words for a message; null if nothing does. */
    @Nullable String beyondPlain() {
      if (!grouping.equals(Grouping.NONE)) {
        return "`group by` or `having`";
      } else if (!views.isEmpty() || hasGenerator()) {
        return "a generator such as `explode`";
      } else if (qualify != null
          || items.stream()
              .anyMatch(item -> new Located(item.value(), item.at()).hasWindowFunction())) {
        return "`over` or `qualify`";
      } else if (!sorting.equals(Sorting.NONE)) {
        return "`order by` or `limit`";
      }
      return subqueries.isEmpty() ? null : "a subquery of its own";
    }

    /** Whether an item gives any number of rows for a row, as {@code explode} does. */
    boolean hasGenerator() {
      return items.stream().anyMatch(item -> FunctionCatalog.generatorOf(item.value()).isPresent());
    }

    /** Whether it gives one relation as it is. */
    public boolean changesNothing() {
      return isPlain()
          && from instanceof From.Relation relation
          && !distinct
          && where == null
          && relation.columns().isEmpty()
          && items.size() == 1
          && items.get(0).value().equals(new Expression.Star(null))
          && items.get(0).except().isEmpty();
    }
  }

  /**
   * An entry of a select list.
   *
   * @param names its alias; a generator may have several
   * @param except the columns that a star leaves out
   */
  record Item(Expression value, List<String> names, List<Located> except, int at) {}

  /** {@code lateral view generator alias as names}. */
  record LateralView(Located generator, String alias, List<String> names) {}

  /**
   * {@code group by} and {@code having}.
   *
   * @param sets its grouping sets, as positions in {@code keys}; none for a plain list of keys
   */
  record Grouping(
      boolean byAll, List<Located> keys, List<List<Integer>> sets, @Nullable Located having) {
    public static final Grouping NONE = new Grouping(false, List.of(), List.of(), null);
  }

  /** {@code order by} and {@code limit}. */
  record Sorting(List<Located> order, @Nullable Located limit) {
    static final Sorting NONE = new Sorting(List.of(), null);
  }
}
