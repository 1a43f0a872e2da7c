package dev.segue.expressions.kernel;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a row that cannot be computed fails the query or gives null, and builds the
 * error.
 *
 * @param expression what the error names, if the work comes from an expression
 */
public record FailurePolicy(@Nullable Expression expression, Outcome outcome) {
  public enum Outcome {
    ERROR,
    NULL
  }

  public static final FailurePolicy UNNAMED = new FailurePolicy(null, Outcome.ERROR);

  private static final int LONGEST_EXPRESSION = 300;
  private static final int LONGEST_VALUE = 100;
  private static final int MOST_VALUES = 6;

  /** An expression in backticks, cut short if it is long. */
  public static String quote(Expression expression) {
    return quote(ExpressionPrinter.print(expression), LONGEST_EXPRESSION);
  }

  public SegueException error(List<Vector> arguments, int row, String problem) {
    List<String> values = new ArrayList<>();
    for (Vector argument : arguments.subList(0, Math.min(MOST_VALUES, arguments.size()))) {
      values.add(argument.isNull(row) ? "null" : quote(ValueText.of(argument, row), LONGEST_VALUE));
    }
    String subject =
        expression == null
            ? "cannot convert "
            : "cannot compute " + quote(expression) + (values.isEmpty() ? "" : " for ");
    return new SegueException(subject + String.join(", ", values) + ": " + problem);
  }

  private static String quote(String text, int longest) {
    return "`" + (text.length() > longest ? text.substring(0, longest) + "..." : text) + "`";
  }
}
