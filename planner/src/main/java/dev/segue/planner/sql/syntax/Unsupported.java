package dev.segue.planner.sql.syntax;

import dev.segue.spi.expression.Token;
import dev.segue.spi.expression.Tokens;
import java.util.Map;
import java.util.Set;

/**
 * Says what to write in place of the parts of Spark's and Flink's dialects that a query cannot
 * have.
 */
final class Unsupported {
  private static final String WINDOWS =
      "For windows of time, write `group by window(ts, '1 hour')`, and select `window.start` and `window.end`. A third argument makes them slide, and `session_window` gives sessions.";
  private static final String GENERATORS =
      "For an array's elements, write `lateral view explode(tags) t as tag` after the joins.";
  private static final String PLACEMENT =
      "Remove it: Segue divides the rows among its tasks by itself.";

  private static final Map<String, String> CLAUSES =
      Map.of(
          "pivot", "Write an aggregate for each value, as in `sum(v) filter (where k = 'a') as a`.",
          "unpivot", "Write `stack(2, 'a', a, 'b', b) as (name, value)` in the select list.",
          "tablesample", "Write `where rand() < 0.1`.",
          "offset",
              "Filter on a limited rank, as in `qualify row_number() over (order by v) between 11 and 20`.",
          "sort", PLACEMENT,
          "cluster", PLACEMENT,
          "distribute", PLACEMENT,
          "lateral", GENERATORS,
          "system_time",
              "For the version of a row's time, write `a asof join b on a.k = b.k and a.ts >= b.ts`. A static table takes a plain `join`.");

  private static final Set<String> WINDOW_FUNCTIONS =
      Set.of("table", "tumble", "hop", "cumulate", "session");

  private Unsupported() {}

  /** Throws if the word that comes next, where a clause has ended, starts such a part. */
  static void refuseClause(Tokens tokens) {
    Token word = tokens.peek();
    if (word.kind() == Token.Kind.WORD && CLAUSES.containsKey(word.lowerCase())) {
      String name = word.lowerCase() + (tokens.peek(1).is("by") ? " by" : "");
      throw tokens.error(
          word, "`" + name + "` is not supported here. " + CLAUSES.get(word.lowerCase()));
    }
  }

  /**
   * Throws if the name that comes next, where a relation starts, is a function's or a database's.
   */
  static void refuseRelation(Tokens tokens) {
    Token name = tokens.peek();
    if (name.is("lateral")) {
      refuseClause(tokens);
    } else if (name.isName() && tokens.peek(1).is(".")) {
      throw tokens.error(
          name, "a stream or a table goes by its name alone, with no database before it");
    } else if (Keywords.isAlias(tokens, 0) && tokens.peek(1).is("(")) {
      throw tokens.error(
          name,
          "a function cannot stand for a relation. "
              + (WINDOW_FUNCTIONS.contains(name.lowerCase()) ? WINDOWS : GENERATORS));
    }
  }

  /** Throws if one of Flink's windows comes next, where a key of {@code group by} starts. */
  static void refuseGroupWindow(Tokens tokens) {
    Token name = tokens.peek();
    if ((name.is("tumble") || name.is("hop")) && tokens.peek(1).is("(")) {
      throw tokens.error(name, "there is no function `" + name.text() + "`. " + WINDOWS);
    }
  }
}
