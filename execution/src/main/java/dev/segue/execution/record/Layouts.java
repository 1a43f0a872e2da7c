package dev.segue.execution.record;

import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.ExpressionParser;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compares the descriptions by which a checkpoint knows its state and its exports. */
public final class Layouts {
  private static final Pattern LITERAL =
      Pattern.compile(
          "interval(?: -?[0-9][0-9.]* (?:year|month|day|hour|minute|(?:milli|micro)?second)s?)++");
  private static final Pattern DAY_TIME_TYPE =
      Pattern.compile("interval (?:day|hour|minute|second)(?: to (?:hour|minute|second))?");

  private Layouts() {}

  /**
   * Whether two stand for the same bytes, which depend neither on an interval's fields nor on
   * whether a timestamp has a zone.
   */
  public static boolean same(String a, String b) {
    return a.equals(b) || canonical(a).equals(canonical(b));
  }

  private static String canonical(String layout) {
    return DAY_TIME_TYPE
        .matcher(LITERAL.matcher(layout).replaceAll(Layouts::length))
        .replaceAll("interval")
        .replace("timestamp_ntz", "timestamp");
  }

  private static String length(MatchResult literal) {
    try {
      return String.valueOf(((Expression.Literal) ExpressionParser.parse(literal.group())).value());
    } catch (SegueException insideOtherText) {
      return literal.group();
    }
  }
}
