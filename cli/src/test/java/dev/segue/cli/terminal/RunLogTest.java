package dev.segue.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunLogTest {
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private Instant now = Instant.parse("2025-01-01T08:00:00Z");
  private final Terminal terminal =
      new Terminal(new ByteArrayOutputStream(), err, Set.of(), Style.PLAIN, () -> now);

  @Test
  void eachLineHasATimeAndCannotSteerATerminal() {
    terminal.startLog(RunLog.Format.TEXT);
    terminal.warn("one\n  two");
    now = now.plusSeconds(5);
    terminal.err().println("from a library \033[2J");
    now = now.plusSeconds(60);

    assertThat(err.toString(UTF_8).lines())
        .containsExactly(
            "2025-01-01T08:00:00Z warning: one",
            "2025-01-01T08:00:00Z   two",
            "2025-01-01T08:00:05Z from a library \\x1b[2J");
    assertThat(terminal.sinceLastLine()).hasSeconds(60);
  }

  @Test
  void jsonHasOneObjectALine() {
    terminal.startLog(RunLog.Format.JSON);
    terminal.error("one\n  two");
    terminal.err().println("plain");

    assertThat(err.toString(UTF_8).lines())
        .containsExactly(
            "{\"time\":\"2025-01-01T08:00:00Z\",\"level\":\"error\",\"event\":\"error\",\"message\":\"one\\n  two\"}",
            "{\"time\":\"2025-01-01T08:00:00Z\",\"level\":\"info\",\"event\":\"output\",\"message\":\"plain\"}");
  }
}
