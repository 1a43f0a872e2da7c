package dev.segue.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual's code the same as code that the other tests here run. */
class ManualTest {
  private static final Pattern BLOCK =
      Pattern.compile("```(?:java|yaml|python)\n(.*?)```", Pattern.DOTALL);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "concepts",
        "java-api",
        "sql",
        "testing",
        "variables",
        "extending",
        "keyed-state",
        "ordered",
        "backfill",
        "lakehouse",
        "../README"
      })
  void everyBlockOfCodeIsPartOfAnExample(String page) throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Command.ROOT.resolve("examples"))) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*\\.(java|yaml|py)")).toList()) {
        sources.add(squeezed(Files.readString(file)));
      }
    }
    assertThat(
            BLOCK
                .matcher(Files.readString(Command.ROOT.resolve("docs/" + page + ".md")))
                .results()
                .map(block -> block.group(1)))
        .isNotEmpty()
        .allMatch(block -> sources.stream().anyMatch(source -> source.contains(squeezed(block))));
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s+", "");
  }
}
