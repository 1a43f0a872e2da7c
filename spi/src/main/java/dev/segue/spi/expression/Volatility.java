package dev.segue.spi.expression;

import dev.segue.spi.error.SegueException;
import java.util.Locale;
import java.util.Map;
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

  /** The random functions, with the position of their optional seed. */
  private static final Map<String, Integer> RANDOM =
      Map.of(
          "rand", 0, "random", 0, "randn", 0, "uuid", 0, "randstr", 1, "shuffle", 1, "uniform", 2);

  /** What a draw with a seed reads. */
  public static final Expression WHOLE_ROW =
      new Expression.Call("struct", new Expression.Star(null));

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
        .anyMatch(call -> RANDOM.containsKey(call.name()));
  }

  /**
   * Whether it draws from a seed, and so depends on the {@link #WHOLE_ROW} and its place in its
   * source.
   */
  public static boolean isSeeded(Expression value) {
    return value.find(Expression.Call.class).stream()
        .anyMatch(
            call -> call.arguments().size() > RANDOM.getOrDefault(call.name(), Integer.MAX_VALUE));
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
