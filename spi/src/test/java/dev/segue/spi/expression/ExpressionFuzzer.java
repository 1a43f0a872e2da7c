package dev.segue.spi.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.SegueException;

/**
 * Any text is refused with a message, or else prints as text that parses and prints the same again.
 */
public final class ExpressionFuzzer {
  private ExpressionFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Expression parsed;
    try {
      parsed = ExpressionParser.parse(new String(input, UTF_8));
    } catch (SegueException refused) {
      return;
    }
    String printed = ExpressionPrinter.print(parsed);
    try {
      assertThat(ExpressionPrinter.print(ExpressionParser.parse(printed))).isEqualTo(printed);
    } catch (SegueException e) {
      // Printing may add parentheses, which count as levels.
      assertThat(e).as(printed).hasMessageContaining("nesting limit");
    }
  }
}
