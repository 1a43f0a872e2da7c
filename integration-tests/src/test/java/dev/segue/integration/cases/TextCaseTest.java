package dev.segue.integration.cases;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows that each check of a script can fail. */
class TextCaseTest {
  private static final String FILES =
      """
      -- out/1.json --
      {"k": 1, "op": "put"}
      {"k": 1, "op": "put"}
      -- once.json --
      {"k": 1, "op": "put"}
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "segue run missing.yaml",
        "exit 1,2 segue --version",
        "says 'no such words'",
        "never SEGUE",
        "rows out once.json",
        "final out k once.json",
        "prints once.json",
        "files out 2",
        "count out 1",
        "count out 3+",
        "field a.0 1",
        "order out k 1 2",
        "exists in",
        "absent out",
        "rm in",
        "rowz out",
        "says 'segue"
      })
  void aFalseLineFailsItsCase(String line, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("a.case"), "segue --version\n" + line + "\n" + FILES);

    assertThatThrownBy(() -> TextCase.play(file, RunFlags.NONE))
        .hasMessageStartingWith("a.case:2: `" + line + "`");
  }
}
