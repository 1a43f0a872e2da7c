package dev.segue.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The command's two outputs. Standard output carries what was asked for. All else goes to standard
 * error, below which a terminal shows a few lines that are redrawn in place.
 */
public final class Terminal {
  private final PrintStream out;
  private final PrintStream err;
  private final RunLog log;
  private final OutputStream screen;
  private final Set<Stream> terminals;
  private final Style style;
  private int liveLines;
  private boolean isMidLine;

  /** One of the two outputs. */
  public enum Stream {
    OUT,
    ERR
  }

  /** Writes to two streams, of which some are terminals, on which it uses a style. */
  public Terminal(OutputStream out, OutputStream err, Set<Stream> terminals, Style style) {
    this(out, err, terminals, style, InstantSource.system());
  }

  Terminal(
      OutputStream out, OutputStream err, Set<Stream> terminals, Style style, InstantSource clock) {
    this.screen = err;
    this.terminals = terminals;
    this.style = style;
    this.out =
        new PrintStream(
            terminals.contains(Stream.OUT) ? new AboveLiveLines(out) : out, true, UTF_8);
    log = new RunLog(terminals.contains(Stream.ERR) ? new AboveLiveLines(err) : err, clock);
    this.err = new PrintStream(log, true, UTF_8);
  }

  /**
   * Takes over the process's outputs. The launcher says which are terminals, since Java 17 cannot
   * tell them apart.
   */
  public static Terminal install() {
    Set<Stream> terminals = EnumSet.noneOf(Stream.class);
    for (Stream stream : Stream.values()) {
      if (Boolean.getBoolean("segue.terminal." + stream.name().toLowerCase(Locale.ROOT))) {
        terminals.add(stream);
      }
    }
    Style style =
        System.getenv().getOrDefault("NO_COLOR", "").isEmpty() ? Style.COLOURED : Style.PLAIN;
    Terminal terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            terminals,
            style);
    System.setOut(terminal.out);
    System.setErr(terminal.err);
    return terminal;
  }

  public PrintStream out() {
    return out;
  }

  public PrintStream err() {
    return err;
  }

  public Style style(Stream stream) {
    return (stream == Stream.ERR ? isLive() : terminals.contains(stream)) ? style : Style.PLAIN;
  }

  /** Makes standard error a log from now on, unless it is text for a terminal. */
  public void startLog(RunLog.Format format) {
    if (format == RunLog.Format.JSON || !isLive()) {
      log.start(format);
    }
  }

  public void warn(String message) {
    complain("warning", style(Stream.ERR).doubtful("warning:"), message);
  }

  public void error(String message) {
    complain("error", style(Stream.ERR).bad("error:"), message);
  }

  /** Tells of an event, in text that is harmless already. Only a log in JSON has the fields. */
  public void report(String event, String text, Map<String, ?> fields) {
    if (log.isJson()) {
      logObject("info", event, text, fields);
    } else {
      err.println(text);
    }
  }

  boolean isLive() {
    return terminals.contains(Stream.ERR) && !log.isJson();
  }

  Duration sinceLastLine() {
    return log.sinceLastLine();
  }

  private void complain(String level, String label, String message) {
    if (log.isJson()) {
      logObject(level, level, Style.harmless(message), Map.of());
    } else {
      err.println(label + " " + Style.harmless(message));
    }
  }

  private void logObject(String level, String event, String message, Map<String, ?> fields) {
    try {
      log.writeLine(log.object(level, event, message, fields));
    } catch (IOException e) {
      // Nobody reads the log any more, which is no reason to stop a query.
    }
  }

  /**
   * Replaces the live lines. They are cut at the screen's edge, since a wrapped line could not be
   * erased.
   */
  synchronized void draw(List<String> lines) {
    if (isMidLine || (lines.isEmpty() && liveLines == 0)) {
      return;
    }
    String erase = liveLines == 0 ? "" : "\r\033[" + liveLines + "A\033[J";
    String text = lines.isEmpty() ? "" : "\033[?7l" + String.join("\n", lines) + "\033[?7h\n";
    try {
      screen.write((erase + text).getBytes(UTF_8));
      liveLines = lines.size();
    } catch (IOException e) {
      // The terminal is gone, which is no reason to stop a query.
      liveLines = 0;
    }
  }

  /** Erases the live lines before anything else is written. The next redraw brings them back. */
  private final class AboveLiveLines extends OutputStream {
    private final OutputStream target;

    AboveLiveLines(OutputStream target) {
      this.target = target;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      synchronized (Terminal.this) {
        if (count > 0) {
          draw(List.of());
          target.write(bytes, offset, count);
          isMidLine = bytes[offset + count - 1] != '\n';
        }
      }
    }
  }
}
