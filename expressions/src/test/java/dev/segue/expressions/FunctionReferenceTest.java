package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.function.Generator;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.Volatility;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps all that follows from the functions' definitions true: the reference, the catalog's index
 * and the Java API's methods. With {@code -Dsegue.regenerate} it rewrites them.
 */
class FunctionReferenceTest {
  private static final Path ROOT = Path.of(System.getProperty("segue.root"));
  private static final Path PAGE = ROOT.resolve("docs/functions.md");
  private static final String MARKER =
      "<!-- The tables below are written by FunctionReferenceTest. -->\n";
  private static final Table EXAMPLE_ROWS =
      Table.of(
          "x int, k string",
          "{\"x\": 1, \"k\": \"a\"}",
          "{\"x\": 2, \"k\": \"a\"}",
          "{\"x\": 2, \"k\": \"b\"}");

  static Stream<FunctionDefinition> definitions() {
    return Stream.of(Family.values()).flatMap(family -> family.members().stream());
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void exampleGivesItsResult(FunctionDefinition definition) {
    String example = definition.description().example();
    if (definition instanceof Generator) {
      Expression item = ExpressionParser.parse(example);
      Kernel rows =
          new ExpressionCompiler(EXAMPLE_ROWS.schema(), Table.PLAIN)
              .compileGenerator(item.find(Expression.Call.class).get(0));
      assertThat(Table.text(rows.evaluate(EXAMPLE_ROWS.rows())))
          .containsOnly(definition.description().result());
    } else if (StepBuiltins.WINDOWS.contains(definition)) {
      assertThatThrownBy(() -> EXAMPLE_ROWS.compile(example))
          .hasMessageContaining("must be a whole item of");
    } else if (StepBuiltins.OVER.contains(definition)) {
      assertThatThrownBy(() -> EXAMPLE_ROWS.compile(example)).hasMessageContaining("has an `over`");
    } else {
      List<String> result =
          definition instanceof AggregateFunction
              ? Table.text(EXAMPLE_ROWS.aggregate(example))
              : EXAMPLE_ROWS.evaluate(example);
      assertThat(result).containsOnly(definition.description().result());
    }
  }

  @Test
  void namesAreUnique() {
    assertThat(definitions().flatMap(definition -> definition.description().allNames().stream()))
        .doesNotHaveDuplicates();
  }

  @Test
  void pageIsCurrent() throws IOException {
    String page = Files.readString(PAGE);
    assertCurrent(
        PAGE,
        page.substring(0, page.indexOf(MARKER)) + MARKER + tables(),
        UnaryOperator.identity());
  }

  @Test
  void indexIsCurrent() throws IOException {
    StringBuilder index = new StringBuilder();
    for (Family family : Family.values()) {
      index.append(family.name());
      family
          .members()
          .forEach(definition -> index.append(' ').append(definition.description().names()));
      index.append('\n');
    }
    assertCurrent(
        ROOT.resolve(
            "expressions/src/main/resources/dev/segue/expressions/" + FunctionCatalog.INDEX),
        index.toString(),
        UnaryOperator.identity());
  }

  @Test
  void javaMethodsAreCurrent() throws IOException {
    assertThat(JavaMethods.PARTS.stream().flatMap(part -> part.families().stream()))
        .containsExactlyInAnyOrder(Family.values());
    for (JavaMethods.Part part : JavaMethods.PARTS) {
      // The formatter lays the file out afterwards.
      assertCurrent(
          ROOT.resolve("api/src/main/java/dev/segue/api/" + part.name() + ".java"),
          JavaMethods.source(part),
          source -> source.replaceAll("[\\s*]", ""));
    }
  }

  @Test
  void thePlannerKnowsEachRandomFunction() {
    assertThat(
            Family.RANDOM.members().stream()
                .flatMap(definition -> definition.description().allNames().stream()))
        .allMatch(name -> Volatility.isRandom(new Expression.Call(name)));
  }

  private static void assertCurrent(Path file, String expected, UnaryOperator<String> essence)
      throws IOException {
    if (Boolean.getBoolean("segue.regenerate")
        && !(Files.exists(file)
            && essence.apply(Files.readString(file)).equals(essence.apply(expected)))) {
      Files.writeString(file, expected);
    }
    assertThat(essence.apply(Files.readString(file)))
        .as("Run this test with -Dsegue.regenerate to rewrite %s", file)
        .isEqualTo(essence.apply(expected));
  }

  private static String tables() {
    StringBuilder tables = new StringBuilder();
    for (Family family : Family.values()) {
      tables
          .append("\n## ")
          .append(family.heading())
          .append("\n\n| form | meaning | example | result |\n|---|---|---|---|\n");
      family.members().forEach(definition -> tables.append(row(definition.description())));
    }
    return tables.toString();
  }

  private static String row(FunctionDescription description) {
    String aliases =
        description.allNames().stream()
            .skip(1)
            .filter(name -> name.matches("\\w+"))
            .map(FunctionReferenceTest::code)
            .collect(Collectors.joining(", "));
    String meaning = description.summary() + (aliases.isEmpty() ? "" : " Also " + aliases + ".");
    return "| "
        + String.join(
            " | ",
            code(description.signature()),
            meaning,
            code(description.example()),
            code(description.result()))
        + " |\n";
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text.replace("|", "\\|") + "`";
  }
}
