package dev.segue.spi.step;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The stream names that qualify columns, as {@code o} does in {@code o.id}. A column that shares
 * its name with another after a join is itself named so, with the dot.
 *
 * @param byColumn each qualified column's alias, by the column's name
 */
public record Aliases(Map<String, String> byColumn) implements Serializable {
  public static final Aliases NONE = new Aliases(Map.of());

  public Aliases {
    byColumn = Map.copyOf(byColumn);
  }

  /** One alias for all of some columns. */
  public static Aliases of(String alias, StructType columns) {
    return new Aliases(
        columns.names().stream().collect(Collectors.toMap(name -> name, name -> alias)));
  }

  /** These aliases, for only the columns that are among some. */
  Aliases retaining(StructType columns) {
    if (byColumn.isEmpty()) {
      return this;
    }
    Map<String, String> kept = new HashMap<>(byColumn);
    kept.keySet().retainAll(Set.copyOf(columns.names()));
    return new Aliases(kept);
  }

  /** A column's name without its alias. */
  public String plainName(String column) {
    String alias = byColumn.get(column);
    return alias != null && column.startsWith(alias + ".")
        ? column.substring(alias.length() + 1)
        : column;
  }

  /** The columns that an alias qualifies, in order. */
  public List<String> columnsOf(String alias, StructType columns) {
    return columns.names().stream()
        .filter(column -> alias.equalsIgnoreCase(byColumn.get(column)))
        .toList();
  }

  /** The column that an alias and a plain name stand for. */
  public Optional<String> find(String alias, String name, StructType columns) {
    return IntStream.of(columns.find(name), columns.find(alias + "." + name))
        .filter(position -> position >= 0)
        .sorted()
        .mapToObj(columns::name)
        .filter(
            column ->
                alias.equalsIgnoreCase(byColumn.get(column))
                    && plainName(column).equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * An expression that names each column as the schema does. A name that fits several columns is
   * refused.
   */
  public Expression resolve(Expression expression, StructType columns) {
    if (expression instanceof Expression.Member member
        && member.base() instanceof Expression.ColumnReference base) {
      Optional<String> column = find(base.name(), member.name(), columns);
      if (column.isPresent()) {
        return new Expression.ColumnReference(column.get());
      }
      List<String> qualified =
          columns.find(base.name()) < 0 ? columnsOf(base.name(), columns) : List.of();
      if (!qualified.isEmpty()) {
        throw Names.unknown(
                "column", member.name(), qualified.stream().map(this::plainName).toList())
            .within(base.name());
      }
    } else if (expression instanceof Expression.ColumnReference column
        && columns.find(column.name()) < 0) {
      List<String> meant =
          columns.names().stream()
              .filter(name -> plainName(name).equalsIgnoreCase(column.name()))
              .toList();
      if (meant.size() > 1) {
        throw new SegueException(
            "both sides of the join have a column `"
                + column.name()
                + "`. Write `"
                + String.join("` or `", meant)
                + "`.");
      }
    }
    return expression.mapChildren(child -> resolve(child, columns));
  }
}
