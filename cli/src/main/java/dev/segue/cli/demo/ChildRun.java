package dev.segue.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** One {@code segue run} of the demo's job, as a process of its own. */
final class ChildRun implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofMinutes(5);
  private static final Duration GLANCE = Duration.ofMillis(5);

  private final Path progress;
  private final Path log;
  private final Process process;
  private final Instant started = Instant.now();

  ChildRun(String launcher, Path job) throws IOException {
    Path folder = requireNonNull(job.getParent());
    progress = Files.createTempFile(folder, "progress", ".jsonl");
    log = Files.createTempFile(folder, "run", ".log");
    process =
        new ProcessBuilder(launcher, "run", job.toString(), "--progress", progress.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  long pid() {
    return process.pid();
  }

  Duration age() {
    return Duration.between(started, Instant.now());
  }

  /** What the run has printed. */
  String output() throws IOException {
    return Files.readString(log);
  }

  /**
   * Sends SIGKILL as soon as the run has reported a batch that moved it to the second child. The
   * next batch is then under way.
   */
  void killAtSeam() throws IOException, InterruptedException {
    while (!new String(Files.readAllBytes(progress), UTF_8).contains("\"activeChildIndex\":1")) {
      if (process.waitFor(GLANCE.toMillis(), TimeUnit.MILLISECONDS)
          || age().compareTo(LONGEST) > 0) {
        throw failure("did not reach the seam");
      }
    }
    process.destroyForcibly().waitFor();
  }

  void awaitSuccess() throws IOException, InterruptedException {
    if (!process.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
      throw failure("did not finish");
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private SegueException failure(String what) throws IOException {
    return new SegueException("the demo's job " + what + ".").withNote(output().indent(2).strip());
  }
}
