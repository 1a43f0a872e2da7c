package dev.segue.spi.state;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.ExpressionPrinter;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a step's stored bytes mean, beyond their tables' types. The checkpoint keeps it.
 *
 * @param identity what may never change, such as the keys, in words that an error can show
 * @param parts what may change between runs, such as a list of aggregates. The step compares them
 *     with those of {@link dev.segue.spi.step.StepContext#storedLayout}, and converts or refuses.
 *     When they change, it may also gain and lose tables
 */
public record StateLayout(String identity, List<String> parts) implements Serializable {
  /** What to do about state that does not fit its step. */
  public static final String ADVICE =
      "State is not reused for another step. Restore it, or start again with a new checkpoint.";

  private static final Pattern INTERVAL_LITERAL =
      Pattern.compile(
          "interval(?: -?[0-9][0-9.]* (?:year|month|day|hour|minute|(?:milli|micro)?second)s?)++");
  private static final Pattern DAY_TIME_TYPE =
      Pattern.compile("interval (?:day|hour|minute|second)(?: to (?:hour|minute|second))?");

  public StateLayout(String identity) {
    this(identity, List.of());
  }

  /**
   * Whether two descriptions stand for the same bytes, which depend neither on an interval's fields
   * nor on whether a timestamp has a zone.
   */
  public static boolean sameText(String a, String b) {
    return a.equals(b) || canonical(a).equals(canonical(b));
  }

  /**
   * An expression as a layout has it: its names in lower case, and its params' values in place. A
   * secret stands as its digest.
   */
  public static String spell(Expression expression) {
    return ExpressionPrinter.print(
        expression.transform(
            node -> {
              if (node instanceof Expression.ColumnReference column) {
                return new Expression.ColumnReference(column.name().toLowerCase(Locale.ROOT));
              }
              return node instanceof Expression.Variable variable && variable.value() != null
                  ? SecretDigests.inPlaceOf(variable.name(), variable.value())
                  : node;
            }));
  }

  /** The error for a step that cannot read state of another layout as this one. */
  public SegueException cannotRead(StateLayout stored) {
    return new SegueException("this step has changed since the checkpoint was written.")
        .withNote("It was: " + stored)
        .withNote("It is now: " + this)
        .withNote(ADVICE);
  }

  @Override
  public String toString() {
    return parts.isEmpty() ? identity : identity + " computing [" + String.join("; ", parts) + "]";
  }

  /** One spelling for all the descriptions that are the {@link #sameText}. */
  public static String canonical(String layout) {
    return SecretDigests.ofAllTexts(
        DAY_TIME_TYPE
            .matcher(INTERVAL_LITERAL.matcher(layout).replaceAll(StateLayout::length))
            .replaceAll("interval")
            .replace("timestamp_ntz", "timestamp"));
  }

  private static String length(MatchResult literal) {
    try {
      return String.valueOf(((Expression.Literal) ExpressionParser.parse(literal.group())).value());
    } catch (SegueException insideOtherText) {
      return literal.group();
    }
  }
}
