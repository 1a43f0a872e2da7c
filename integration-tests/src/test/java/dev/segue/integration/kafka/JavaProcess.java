package dev.segue.integration.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A JVM on the tests' class path. Closing it kills it. */
public final class JavaProcess implements AutoCloseable {
  /** The exit status after SIGKILL. */
  public static final int KILLED = 137;

  private final Path log;
  private final Process process;

  JavaProcess(Path folder, Class<?> main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    log = Files.createTempFile(folder, "process", ".log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  /** Starts the {@code segue} command. */
  public static JavaProcess segue(Path folder, String... arguments) throws IOException {
    return new JavaProcess(folder, dev.segue.cli.Main.class, arguments);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  int awaitExit() throws InterruptedException {
    return process.waitFor();
  }

  /** Sends SIGKILL after a time, unless it ends first, and gives the exit status. */
  public int killAfter(Duration time) throws InterruptedException {
    process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS);
    return process.destroyForcibly().waitFor();
  }

  public String output() throws IOException {
    return Files.readString(log);
  }

  /** Waits for an exit status, and gives all that was printed. */
  public String expect(int status) throws IOException, InterruptedException {
    int actual = awaitExit();
    assertThat(actual).as(output()).isEqualTo(status);
    return output();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
