package dev.segue.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Standard error as a log. Once it has a format, each line gets a time, whoever writes it: Segue, a
 * library or the user's code.
 */
public final class RunLog extends OutputStream {
  private static final int LONGEST_LINE = 1 << 16;

  private final OutputStream target;
  private final InstantSource clock;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private volatile @Nullable Format format;
  private volatile Instant lastLineAt;

  /** How lines are written. */
  public enum Format {
    TEXT,
    JSON
  }

  RunLog(OutputStream target, InstantSource clock) {
    this.target = target;
    this.clock = clock;
    lastLineAt = clock.instant();
  }

  void start(Format chosen) {
    format = chosen;
  }

  boolean isJson() {
    return format == Format.JSON;
  }

  Duration sinceLastLine() {
    return Duration.between(lastLineAt, clock.instant());
  }

  /** One event as a line of JSON, without its line break. */
  String object(String level, String event, String message, Map<String, ?> fields) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("time", clock.instant().truncatedTo(ChronoUnit.MILLIS));
    all.put("level", level);
    all.put("event", event);
    all.put("message", message);
    all.putAll(fields);
    return NodeJson.compact(NodeWriter.write(all));
  }

  synchronized void writeLine(String text) throws IOException {
    lastLineAt = clock.instant();
    target.write((text + "\n").getBytes(UTF_8));
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    if (format == null) {
      target.write(bytes, offset, count);
    } else {
      writeLines(bytes, offset, offset + count);
    }
  }

  private synchronized void writeLines(byte[] bytes, int from, int to) throws IOException {
    for (int at = from; at < to; at++) {
      if (bytes[at] != '\n') {
        line.write(bytes[at]);
      }
      if (bytes[at] == '\n' || line.size() == LONGEST_LINE) {
        String text = Style.harmless(line.toString(UTF_8));
        line.reset();
        writeLine(
            isJson()
                ? object("info", "output", text, Map.of())
                : Figures.time(clock.instant()) + " " + text);
      }
    }
  }
}
