package dev.segue.integration.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.testkit.KafkaBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs programs that were written for Spark, with only their imports and session type changed, and
 * compares what they print. {@code GuideProgramsTest} compiles the same files against Spark.
 */
class SparkGuideTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final Path PROGRAMS =
      Path.of(System.getProperty("segue.root"), "integration-tests/src/test/resources/guide");

  @TempDir static Path classes;
  @TempDir Path folder;

  @BeforeAll
  static void port() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none"));
    for (String name : names(".java.txt")) {
      String ported =
          Files.readString(PROGRAMS.resolve(name + ".java.txt"))
              .replace(
                  "import static org.apache.spark.sql.functions.*;",
                  "import static dev.segue.api.Functions.*; import dev.segue.api.sql.functions;")
              .replaceAll("import org\\.apache\\.spark\\..*;", "import dev.segue.api.*;")
              .replace(
                  "java.util.concurrent.TimeoutException", "dev.segue.api.sql.TimeoutException")
              .replace("import scala.Tuple2;", "")
              .replace("SparkSession", "Session");
      arguments.add(Files.writeString(classes.resolve(name + ".java"), ported).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
  }

  static List<String> programs() throws IOException {
    return names(".java.txt").stream().filter(name -> !name.equals("Inputs")).toList();
  }

  @ParameterizedTest
  @MethodSource("programs")
  void prints(String program) throws Exception {
    String[] arguments = {
      folder.toString(), KAFKA.bootstrapServers(), KAFKA.createTopic("guide", 3)
    };
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = System.out;
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      System.setOut(new PrintStream(printed, true, UTF_8));
      loader.loadClass(program).getMethod("main", String[].class).invoke(null, (Object) arguments);
    } finally {
      System.setOut(out);
    }
    assertThat(printed.toString(UTF_8).strip())
        .isEqualTo(Files.readString(PROGRAMS.resolve(program + ".out")).strip());
  }

  private static List<String> names(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(PROGRAMS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(suffix))
          .map(name -> name.replace(suffix, ""))
          .sorted()
          .toList();
    }
  }
}
