package dev.segue.planner.sql.syntax;

import dev.segue.spi.expression.Token;
import dev.segue.spi.expression.Tokens;
import java.util.Set;

/**
 * Tells the words that start a clause from aliases. Few are reserved, so some need the word after
 * them.
 */
final class Keywords {
  private static final Set<String> ALWAYS =
      Set.of(
          "select",
          "from",
          "where",
          "group",
          "having",
          "qualify",
          "order",
          "limit",
          "offset",
          "union",
          "except",
          "minus",
          "intersect",
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "natural",
          "semi",
          "anti",
          "lateral",
          "on",
          "using",
          "as",
          "tablesample",
          "pivot",
          "unpivot");
  private static final Set<String> JOIN_STARTS =
      Set.of("join", "inner", "cross", "left", "right", "full", "semi", "anti", "natural", "asof");
  private static final Set<String> BEFORE_BY = Set.of("followed", "sort", "cluster", "distribute");

  private Keywords() {}

  /** Whether the token that far ahead is a name that starts no clause. */
  static boolean isAlias(Tokens tokens, int ahead) {
    Token token = tokens.peek(ahead);
    if (token.kind() != Token.Kind.WORD) {
      return token.isName();
    }
    Token next = tokens.peek(ahead + 1);
    return switch (token.lowerCase()) {
      case "window" -> !tokens.peek(ahead + 2).is("as");
      case "asof" -> !startsJoin(next);
      case "watermark" -> !next.isName() || ALWAYS.contains(next.lowerCase());
      default ->
          !ALWAYS.contains(token.lowerCase())
              && !(BEFORE_BY.contains(token.lowerCase()) && next.is("by"));
    };
  }

  static boolean startsJoin(Token token) {
    return JOIN_STARTS.stream().anyMatch(token::is);
  }

  static boolean startsQuery(Token token) {
    return token.is("select") || token.is("with");
  }
}
