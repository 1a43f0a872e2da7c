package dev.segue.integration.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Plays the cases in {@code src/test/cases} under each setting. With {@code
 * -Dsegue.cases=PATH,PATH} it plays only those files or folders, once each, as they are written.
 */
class TextCasesTest {
  private static final Path CASES =
      Path.of(System.getProperty("segue.root"), "integration-tests/src/test/cases");
  private static final List<RunFlags> SETTINGS =
      List.of(
          RunFlags.NONE,
          new RunFlags(Map.of("--threads", "1", "--state", "rocksdb")),
          new RunFlags(Map.of("--threads", "5")));

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    String chosen = System.getProperty("segue.cases", "");
    List<DynamicTest> tests = new ArrayList<>();
    for (String path : chosen.split(",")) {
      for (Path file : casesAt(CASES.resolve(path))) {
        for (RunFlags flags : chosen.isEmpty() ? SETTINGS : List.of(RunFlags.NONE)) {
          String name = file.getParent().getFileName() + "/" + file.getFileName() + flags;
          tests.add(dynamicTest(name, () -> TextCase.play(file, flags)));
        }
      }
    }
    return tests;
  }

  private static List<Path> casesAt(Path path) throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      List<Path> cases = files.filter(file -> file.toString().endsWith(".case")).sorted().toList();
      assertThat(cases).as("the cases at %s", path).isNotEmpty();
      return cases;
    }
  }
}
