package dev.segue.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the programs which {@code SparkGuideTest} ports are Spark programs. */
class GuideProgramsTest {
  @TempDir Path folder;

  @Test
  void compileAgainstSpark() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none"));
    try (DirectoryStream<Path> programs =
        Files.newDirectoryStream(
            Path.of(System.getProperty("segue.root"), "integration-tests/src/test/resources/guide"),
            "*.java.txt")) {
      for (Path program : programs) {
        assertThat(program).content().doesNotContain("segue");
        arguments.add(
            Files.copy(
                    program, folder.resolve(program.getFileName().toString().replace(".txt", "")))
                .toString());
      }
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
    assertThat(folder.resolve("WordCount.class")).exists();
  }
}
