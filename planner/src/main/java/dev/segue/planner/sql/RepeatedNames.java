package dev.segue.planner.sql;

import java.util.regex.Pattern;

/**
 * Lets a subquery give two columns of one name, as {@code select *} over a join does. Its reader
 * cannot name either.
 */
final class RepeatedNames {
  private static final Pattern MARK = Pattern.compile("^_repeat\\$\\d+\\$");

  private RepeatedNames() {}

  /** The name in the plan of a column that repeats an earlier one's. */
  static String marked(String name, int position) {
    return "_repeat$" + position + "$" + name;
  }

  /** The name that a query knows a column by. */
  static String unmarked(String column) {
    return MARK.matcher(column).replaceFirst("");
  }
}
