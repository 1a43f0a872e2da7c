package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Cast;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Whatever a function is given, it gives a vector of its type or a message, never a raw exception.
 */
class RandomCallsTest {
  private static final Table SAMPLE = Table.sample();
  private static final List<String> CONSTANTS =
      List.of(
          "null",
          "0",
          "-1",
          "2",
          "1.5",
          "1e308",
          "-9223372036854775808",
          "''",
          "'a'",
          "'$'",
          "x'ff80'",
          "array()",
          "map()",
          "array(null)",
          "interval 1 day",
          "interval 1 second",
          "timestamp_micros(l)");
  private static final List<String> TYPES =
      List.of(
          "int",
          "double",
          "decimal(5,2)",
          "decimal(38,38)",
          "string",
          "date",
          "timestamp",
          "boolean",
          "array<string>",
          "interval");

  private final Random random = new Random(3);
  private final List<String> names =
      FunctionReferenceTest.definitions()
          .map(definition -> definition.description().allNames().get(0))
          .filter(name -> !name.startsWith("case"))
          .toList();

  @Test
  void callsSucceedOrExplain() {
    int succeeded = 0;
    for (int i = 0; i < 40_000; i++) {
      Expression expression = call(1);
      try {
        Kernel kernel = new ExpressionCompiler(SAMPLE.schema(), Table.PLAIN).compile(expression);
        Vector result =
            kernel.evaluate(
                random.nextBoolean() ? SAMPLE.rows() : SAMPLE.row(random.nextInt(5)).rows());
        assertThat(result.type()).as("%s", expression).isEqualTo(kernel.type());
        assertThat(Table.text(result)).hasSize(result.size());
        succeeded++;
      } catch (SegueException explained) {
        assertThat(explained.getMessage()).isNotBlank();
      } catch (RuntimeException e) {
        throw new AssertionError(ExpressionPrinter.print(expression), e);
      }
    }
    assertThat(succeeded).isGreaterThan(1000);
  }

  private Expression call(int depth) {
    if (random.nextInt(10) == 0) {
      return new Cast(argument(depth), TypeParser.parseType(pick(TYPES)), random.nextBoolean());
    }
    String name = pick(names);
    int count = name.matches("[a-z_0-9]+") ? 1 + random.nextInt(3) : 2;
    return new Call(
        name, Stream.generate(() -> argument(depth)).limit(count).toList(), false, null);
  }

  private Expression argument(int depth) {
    if (depth > 0 && random.nextInt(8) == 0) {
      return call(depth - 1);
    }
    return ExpressionParser.parse(pick(random.nextBoolean() ? SAMPLE.schema().names() : CONSTANTS));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
