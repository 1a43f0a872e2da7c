package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps {@code docs/functions.md} true. With {@code -Dsegue.regenerate} it rewrites the page's
 * tables.
 */
class FunctionReferenceTest {
  private static final Path PAGE =
      Path.of(System.getProperty("segue.root"), "docs", "functions.md");
  private static final String MARKER =
      "<!-- The tables below are written by FunctionReferenceTest. -->\n";
  private static final Table EXAMPLE_ROWS =
      Table.of(
          "x int, k string",
          "{\"x\": 1, \"k\": \"a\"}",
          "{\"x\": 2, \"k\": \"a\"}",
          "{\"x\": 2, \"k\": \"b\"}");

  static Stream<FunctionDefinition> definitions() {
    return FunctionCatalog.FAMILIES.stream().flatMap(family -> family.getValue().stream());
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void exampleGivesItsResult(FunctionDefinition definition) {
    String example = definition.description().example();
    if (StepBuiltins.ALL.contains(definition)) {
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
    String expected = page.substring(0, page.indexOf(MARKER)) + MARKER + tables();
    if (Boolean.getBoolean("segue.regenerate")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(Files.readString(PAGE))
        .as("Run this test with -Dsegue.regenerate")
        .isEqualTo(expected);
  }

  private static String tables() {
    StringBuilder tables = new StringBuilder();
    for (Map.Entry<String, List<FunctionDefinition>> family : FunctionCatalog.FAMILIES) {
      tables
          .append("\n## ")
          .append(family.getKey())
          .append("\n\n| form | meaning | example | result |\n|---|---|---|---|\n");
      family.getValue().forEach(definition -> tables.append(row(definition.description())));
    }
    return tables.toString();
  }

  private static String row(FunctionDescription description) {
    String aliases =
        description.allNames().stream()
            .skip(1)
            .filter(name -> !name.equals("||"))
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
