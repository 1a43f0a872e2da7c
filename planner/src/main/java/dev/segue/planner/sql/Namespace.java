package dev.segue.planner.sql;

import dev.segue.spi.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a clause may name. */
final class Namespace {
  private final List<Column> columns;
  private final Map<String, List<Column>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Those of the enclosing query, for a correlated subquery. */
  private final @Nullable Namespace outer;

  /**
   * A column.
   *
   * @param value what it is in the plan, where every column has a name of its own
   * @param isMerged whether another stands in its place, as after {@code using}, so that it needs
   *     its qualifier
   */
  record Column(@Nullable String qualifier, String name, Expression value, boolean isMerged) {
    boolean isIn(@Nullable String relation) {
      return relation == null ? !isMerged : relation.equalsIgnoreCase(qualifier);
    }

    Column merged() {
      return new Column(qualifier, name, value, true);
    }

    @Override
    public String toString() {
      return qualifier == null ? name : qualifier + "." + name;
    }
  }

  Namespace(List<Column> columns) {
    this(columns, null);
  }

  Namespace(List<Column> columns, @Nullable Namespace outer) {
    this.columns = columns;
    this.outer = outer;
    columns.forEach(
        column -> byName.computeIfAbsent(column.name(), name -> new ArrayList<>()).add(column));
  }

  List<Column> columns() {
    return columns;
  }

  /** What a star stands for, with or without a qualifier. */
  List<Column> all(@Nullable String qualifier) {
    return columns.stream().filter(column -> column.isIn(qualifier)).toList();
  }

  /** The columns that a name could mean. The enclosing query counts only if this one has none. */
  List<Column> find(@Nullable String qualifier, String name) {
    List<Column> found =
        byName.getOrDefault(name, List.of()).stream()
            .filter(column -> column.isIn(qualifier))
            .toList();
    return found.isEmpty() && outer != null ? outer.find(qualifier, name) : found;
  }

  /** This with a column that hides any of its name, unless that one is qualified. */
  Namespace shadowedBy(Column column) {
    return new Namespace(
            columns.stream()
                .map(each -> each.name().equalsIgnoreCase(column.name()) ? each.merged() : each)
                .toList(),
            outer)
        .plus(List.of(column));
  }

  Namespace plus(List<Column> more) {
    return new Namespace(Stream.concat(columns.stream(), more.stream()).toList(), outer);
  }
}
