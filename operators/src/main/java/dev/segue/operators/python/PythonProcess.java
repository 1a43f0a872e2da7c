package dev.segue.operators.python;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Python process that exchanges sized messages, and the thread that logs what it prints. */
final class PythonProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.segue.python");
  private static final int EXIT_WAIT_MILLIS = 2000;

  /** The modules travel in the environment, so that nothing is installed or written. */
  private static final String BOOTSTRAP =
      """
      import os, sys, types
      sys.path[:] = [entry for entry in sys.path if entry]
      for name in ('segue', 'segue_values', 'segue_keyed', 'segue_worker'):
          module = sys.modules[name] = types.ModuleType(name)
          exec(compile(os.environ.pop('_' + name.upper()), '<' + name + '>', 'exec'), vars(module))
      """;

  private final Process process;
  private final Thread logger;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final AtomicReference<String> lastPrinted;

  private PythonProcess(Process process, Thread logger, AtomicReference<String> lastPrinted) {
    this.process = process;
    this.logger = logger;
    this.lastPrinted = lastPrinted;
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
  }

  static PythonProcess start(String python, String file) {
    ProcessBuilder command = new ProcessBuilder(python, "-B", "-c", BOOTSTRAP);
    command.environment().put("_SEGUE", resource("segue.py"));
    command.environment().put("_SEGUE_VALUES", resource("values.py"));
    command.environment().put("_SEGUE_KEYED", resource("keyed.py"));
    command.environment().put("_SEGUE_WORKER", resource("worker.py"));
    CompletableFuture<Process> started = new CompletableFuture<>();
    AtomicReference<String> lastPrinted = new AtomicReference<>("");
    // Linux signals the worker when the thread that started it ends, and only this one lives as
    // long as it does.
    Thread logger =
        new Thread(() -> startAndLog(command, started, file, lastPrinted), "segue-python-log");
    logger.setDaemon(true);
    logger.start();
    try {
      return new PythonProcess(started.join(), logger, lastPrinted);
    } catch (CompletionException e) {
      throw new SegueException("cannot start `" + python + "`, which runs " + file, e.getCause())
          .withNote("Install Python 3, and put `" + python + "` on the PATH.");
    }
  }

  void send(byte[] message) throws IOException {
    requests.writeInt(message.length);
    requests.write(message);
    requests.flush();
  }

  byte[] receive() throws IOException {
    int length = replies.readInt();
    byte[] message = replies.readNBytes(Math.max(0, length));
    if (message.length != length) {
      throw new EOFException();
    }
    return message;
  }

  /** Explains why it stopped answering. */
  SegueException died(IOException cause) {
    awaitExit();
    SegueException failure =
        new SegueException(
            process.isAlive()
                ? "the Python worker stopped answering"
                : "the Python worker died with exit status " + process.exitValue(),
            cause);
    failure.fatal();
    String printed = requireNonNull(lastPrinted.get());
    return printed.isBlank() ? failure : failure.withNote("It last printed: " + printed);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    // The handle leaves the pipes open, so that what it last printed is still logged.
    process.toHandle().destroyForcibly();
    awaitExit();
    Resources.discard(requests);
    Resources.discard(replies);
  }

  private void awaitExit() {
    try {
      process.waitFor(EXIT_WAIT_MILLIS, TimeUnit.MILLISECONDS);
      logger.join(EXIT_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void startAndLog(
      ProcessBuilder command,
      CompletableFuture<Process> started,
      String file,
      AtomicReference<String> lastPrinted) {
    try {
      Process process = command.start();
      started.complete(process);
      try (BufferedReader printed = process.errorReader(UTF_8)) {
        for (String line = printed.readLine(); line != null; line = printed.readLine()) {
          lastPrinted.set(line);
          LOG.info("{}: {}", file, line);
        }
      }
    } catch (IOException | RuntimeException e) {
      started.completeExceptionally(e);
    }
  }

  private static String resource(String name) {
    try (InputStream text = requireNonNull(PythonProcess.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
