package dev.segue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.cli.terminal.Terminal;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Appends one JSON line a batch. */
final class ProgressFile implements QueryObserver, AutoCloseable {
  private final String name;
  private final OutputStream out;
  private final Terminal terminal;
  private boolean hasWarned;

  private ProgressFile(String name, OutputStream out, Terminal terminal) {
    this.name = name;
    this.out = out;
    this.terminal = terminal;
  }

  static ProgressFile open(Path file, Terminal terminal) {
    String name = file.toString();
    Path path = file.toAbsolutePath();
    try {
      if (Files.notExists(path.resolveSibling("."))) {
        Files.createDirectories(path.getParent());
      }
      return new ProgressFile(
          name,
          Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND),
          terminal);
    } catch (IOException e) {
      throw new SegueException(
          "--progress: cannot write to `" + name + "`: " + FailurePrinter.reason(e), e);
    }
  }

  @Override
  public synchronized void progressed(Progress progress) {
    try {
      out.write((NodeJson.compact(NodeWriter.write(progress)) + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      if (!hasWarned) {
        terminal.warn(
            "--progress: cannot write to `"
                + name
                + "`: "
                + FailurePrinter.reason(e)
                + ". The query goes on.");
      }
      hasWarned = true;
    }
  }

  @Override
  public void close() {
    Resources.discard(out);
  }
}
