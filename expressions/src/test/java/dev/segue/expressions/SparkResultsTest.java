package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares with types and values that were recorded from Spark. */
class SparkResultsTest {
  private static final Table SAMPLE = Table.sample();

  @Test
  void scalarsAgree() {
    assertAgreement("spark-scalars.tsv", SparkResultsTest::scalar);
  }

  @Test
  void aggregatesAgree() {
    assertAgreement(
        "spark-aggregates.tsv",
        expression ->
            name(SAMPLE.aggregation(expression).resultTypes().get(0))
                + "\t"
                + cells(() -> SAMPLE.aggregate("cast((" + expression + ") as string)")));
  }

  @Test
  void columnNamesAgree() {
    ExpressionCompiler compiler = new ExpressionCompiler(SAMPLE.schema(), Table.PLAIN);
    assertAgreement(
        "spark-names.tsv",
        expression -> compiler.expand(List.of(ExpressionParser.parse(expression))).get(0).name());
  }

  private static void assertAgreement(String file, UnaryOperator<String> outcome) {
    List<String> differences = new ArrayList<>();
    for (String line : Table.resource(file)) {
      String[] parts = line.split("\t", 2);
      String actual;
      try {
        actual = outcome.apply(parts[0]);
      } catch (SegueException e) {
        actual = "refused";
      }
      if (!actual.equals(parts[1])) {
        differences.add("\n" + parts[0] + "\n  Spark: " + parts[1] + "\n  Segue: " + actual);
      }
    }
    assertThat(String.join("", differences)).isEmpty();
  }

  /** The type and each row's value. Rows must give together what they give alone. */
  private static String scalar(String expression) {
    String type = name(SAMPLE.compile(expression).type());
    Kernel text = SAMPLE.compile("cast((" + expression + ") as string)");
    List<String> alone =
        IntStream.range(0, SAMPLE.rows().size())
            .mapToObj(row -> cells(() -> text.evaluate(SAMPLE.row(row).rows())))
            .toList();
    assertThat(cells(() -> text.evaluate(SAMPLE.rows())))
        .as(expression)
        .isEqualTo(alone.contains("fails") ? "fails" : String.join("\t", alone));
    assertThat(text.evaluate(SAMPLE.rows().select(new int[0], 0)).size()).as(expression).isZero();
    return type + "\t" + String.join("\t", alone);
  }

  private static String name(DataType type) {
    return type.toString().replace("`", "");
  }

  private static String cells(Supplier<Vector> evaluation) {
    try {
      Vector values = evaluation.get();
      return IntStream.range(0, values.size())
          .mapToObj(row -> values.isNull(row) ? "null" : "'" + values.value(row) + "'")
          .collect(Collectors.joining("\t"))
          .replace("\r\n", "\\r\\n");
    } catch (SegueException e) {
      return "fails";
    }
  }
}
