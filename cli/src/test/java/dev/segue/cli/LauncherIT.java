package dev.segue.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void writeAJob() throws IOException {
    shell = new Shell(folder, Map.of("LC_ALL", "C"));
    Files.writeString(
        folder.resolve("job.yaml"), "{from: {json: {path: städte.json}}, to: console}");
    Files.writeString(folder.resolve("cities"), "{\"city\": \"Köln\"}\n");
    // The test's own JVM may have no UTF-8 locale, and so be unable to spell this name.
    shell.run("mv cities $'st\\303\\244dte.json'");
  }

  @AfterEach
  void removeTheFile() throws IOException {
    shell.run("rm st*dte.json");
  }

  @Test
  void worksThroughALinkInAnyLocaleWithAnyCollector() throws IOException {
    Shell.Output output =
        shell.run(
            """
        ln -s "$(command -v segue)" link
        SEGUE_JAVA_OPTS='-Xmx200m -XX:+UseSerialGC' ./link run job.yaml --trigger availableNow
        """);

    assertThat(output.out()).contains("Köln");
    assertThat(output.err().lines()).singleElement().asString().contains("Z Done: 1 row read");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStartLinksNoLambdaAndOpensNoLibraryThatItDoesNotUse() throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"),
        "{from: {json: {path: städte.json}}, to: {parquet: {path: out}}, checkpoint: checkpoint}");
    Files.writeString(folder.resolve("read.yaml"), "{from: {parquet: {path: out}}, to: console}");

    Shell.Output output =
        shell.run(
            """
        segue run job.yaml --trigger availableNow
        SEGUE_JAVA_OPTS='-Xlog:class+load:classes.log' segue run read.yaml --progress progress.json &
        until [[ -s progress.json ]]; do kill -0 $! && sleep 0.05; done
        ls -l /proc/$!/fd; cat /proc/$!/maps
        kill -TERM $!
        wait $!
        """);

    assertThat(output.out()).contains("segue-sinks", ".jsa.snappy").doesNotContain("hadoop-client");
    assertThat(Files.readString(folder.resolve("classes.log")))
        .contains("picocli.CommandLine source: shared objects file")
        .doesNotContainPattern("dev\\.segue\\S*Lambda\\S*/0x");
  }

  @Test
  void onlyARunThatEndsHoldsTheOptimisingCompilerBack() throws IOException {
    Files.writeString(folder.resolve("waits.yaml"), "trigger: 1 second");
    Files.writeString(folder.resolve("ends.yaml"), "trigger: availableNow");
    String flagsOf = "SEGUE_JAVA_OPTS='-XX:+PrintCommandLineFlags --dry-run' segue run %s 2>&1";
    String threshold = "Tier4InvocationThreshold";

    assertThat(shell.run(flagsOf.formatted("waits.yaml")).out())
        .contains("UseParallelGC")
        .doesNotContain(threshold);
    assertThat(shell.run(flagsOf.formatted("waits.yaml --finish")).out()).contains(threshold);
    assertThat(shell.run(flagsOf.formatted("ends.yaml")).out()).contains(threshold);
  }

  @Test
  void sigtermStopsCleanly() throws IOException {
    Shell.Output output =
        shell.run(
            """
        segue run job.yaml --progress progress.json &
        until [[ -s progress.json ]]; do kill -0 $! && sleep 0.05; done
        kill -TERM $!
        wait $!
        """);

    assertThat(output.err()).containsSubsequence("Stopping", "1 row read");
  }

  @Test
  void anApplicationGetsItsArgumentsAndTheFlagsAsDefaults() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("App.java"),
            """
        import dev.segue.api.*;

        public class App {
          public static void main(String[] args) throws Exception {
            try (Session segue = Session.builder().build()) {
              segue.readStream().json("*.json").select(args[0]).writeStream().format("console").start().awaitTermination();
            }
          }
        }
        """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    shell.run("\"$JAVA_HOME/bin/jar\" cf app.jar App.class");

    assertThat(
            shell
                .run(
                    "segue run --trigger availableNow --checkpoint kept --class App app.jar city && test -d kept")
                .out())
        .contains("Köln");
    assertThat(shell.run("segue run --class App app.jar ctiy || test $? = 2").err())
        .contains("Did you mean `city`?")
        .doesNotContain("\tat ");
    assertThat(shell.run("segue run --class App app.jar || test $? = 1").err())
        .contains("`App` failed", "ArrayIndexOutOfBounds");
  }

  @Test
  void bashCompletesCommandsFlagsAndChoices() throws IOException {
    Shell.Output output =
        shell.run(
            """
        set +eu # As in an interactive shell.
        source <(segue completion bash)
        try() { COMP_WORDS=(segue "$@") COMP_CWORD=$#; _complete_segue 2> /dev/null; echo "${COMPREPLY[*]}"; }
        try ch; try run --max; try run --state r
        """);

    assertThat(output.out().lines()).containsExactly("check", "--max-batches", "rocksdb");
  }

  @Test
  void theArchiveRunsOutsideTheCheckout() throws IOException {
    Path archive =
        Shell.ROOT.resolve(
            "cli/target/segue-"
                + shell.run("segue --version").out().strip().split(" ")[1]
                + ".tar.gz");
    long built = Shell.ROOT.resolve("cli/target/lib/run.classpath").toFile().lastModified();
    assumeTrue(archive.toFile().lastModified() >= built, "a quick build makes no archive");

    Shell.Output output =
        shell.run(
            """
        mkdir 'my tools' && tar -xzf '%s' -C 'my tools' --strip-components=1
        (cd 'my tools/lib' && tr : '\\n' < broker.classpath | sed 's,.*/,,' | xargs ls > /dev/null)
        'my tools/bin/segue' run job.yaml --trigger availableNow
        test -s 'my tools'/lib/cds/*.jsa
        """
                .formatted(archive));

    assertThat(output.out()).contains("Köln");
  }
}
