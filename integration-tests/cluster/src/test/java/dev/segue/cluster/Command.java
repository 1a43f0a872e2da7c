package dev.segue.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process that runs in a folder, with all that it prints kept in a file. */
record Command(Process process, Path log) implements AutoCloseable {
  static Command start(Path folder, List<String> words) throws IOException {
    Path log = Files.createTempFile(folder, ".command", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SPARK_HOME", Cluster.SPARK_HOME.toString());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    builder.environment().remove("SEGUE_MASTER");
    return new Command(builder.start(), log);
  }

  /** Waits for an exit status, and returns what was printed. */
  String expect(int status) throws IOException {
    try (Command ended = this) {
      assertThat(ended.process.onExit()).succeedsWithin(Duration.ofMinutes(4));
    }
    String printed = Files.readString(log);
    assertThat(process.exitValue()).as(printed).isEqualTo(status);
    return printed;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
