package dev.segue.spi.expression;

import dev.segue.spi.error.SegueException;
import java.util.Locale;
import java.util.Set;

/** Tells which expressions may give one row different values at different times. */
public final class Volatility {
  /** The functions of the clock that may be written without parentheses. */
  private static final Set<String> KEYWORDS = Set.of("current_timestamp", "current_date");

  /** These read the clock when they have no argument. */
  private static final Set<String> CLOCKS =
      Set.of(
          "current_timestamp",
          "now",
          "current_date",
          "curdate",
          "localtimestamp",
          "unix_timestamp",
          "to_unix_timestamp");

  private static final Set<String> RANDOM =
      Set.of("rand", "random", "randn", "randstr", "uniform", "uuid", "shuffle");

  private Volatility() {}

  /** Whether a name that is no column's stands for the batch's time or date. */
  public static boolean namesClock(String name) {
    return KEYWORDS.contains(name.toLowerCase(Locale.ROOT));
  }

  /**
   * Whether each evaluation gives other values, so that there must be only one, where it is
   * written.
   */
  public static boolean isRandom(Expression value) {
    return value.find(Expression.Call.class).stream()
        .anyMatch(call -> RANDOM.contains(call.name()));
  }

  /** Refuses a random key, since a step may compute a row's key more than once. */
  public static void requireSteadyKey(Expression key) {
    if (isRandom(key)) {
      throw new SegueException(
          "the key `"
              + ExpressionPrinter.print(key)
              + "` is random. Give it a column in an earlier step, and use that here.");
    }
  }

  /** Whether a value depends on when it is computed, by the clock or by chance. */
  public static boolean varies(Expression value) {
    return isRandom(value)
        || value.find(Expression.Call.class).stream()
            .anyMatch(call -> call.arguments().isEmpty() && CLOCKS.contains(call.name()));
  }
}
