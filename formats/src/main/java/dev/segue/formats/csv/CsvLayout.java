package dev.segue.formats.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How one file's table is laid out.
 *
 * @param names the columns' names; empty where the header has none, and all empty without a header
 * @param headerLine the header's line, or 0 without one
 * @param leastFields the fewest fields that a row may have
 * @param mostFields the most; those beyond the names must be blank
 * @param padded whether a space follows each separator, and is no part of the value
 * @param quotesAll whether every field is in quotes, so that quotes say nothing about a value
 */
record CsvLayout(
    String separator,
    List<String> names,
    long headerLine,
    int leastFields,
    int mostFields,
    boolean padded,
    boolean quotesAll) {
  /** The layout of a file without rows. */
  static final CsvLayout EMPTY = new CsvLayout(",", List.of(), 0, 0, 0, false, false);

  /**
   * Each column's name in a schema. As in Spark, a missing name is {@code _c} and its index, and a
   * repeated one gets its index added.
   */
  List<String> columnNames(CsvDialect dialect) {
    List<String> spelled =
        dialect.escapeFormulas() ? names.stream().map(FormulaGuard::remove).toList() : names;
    Map<String, Integer> counts = new HashMap<>();
    spelled.forEach(name -> counts.merge(name.toLowerCase(Locale.ROOT), 1, Integer::sum));
    List<String> unique = new ArrayList<>();
    for (String name : spelled) {
      boolean repeated = counts.getOrDefault(name.toLowerCase(Locale.ROOT), 0) > 1;
      unique.add(name.isEmpty() ? "_c" + unique.size() : repeated ? name + unique.size() : name);
    }
    return unique;
  }
}
