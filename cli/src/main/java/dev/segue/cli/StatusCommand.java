package dev.segue.cli;

import dev.segue.cli.terminal.StatusReport;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.job.run.QueryStatus;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.time.Instant;

/** {@code segue status}. */
final class StatusCommand {
  private StatusCommand() {}

  static String report(Arguments arguments, Terminal terminal) {
    QueryStatus status = Settings.checkpoint(arguments).status();
    if (!arguments.has(Flag.JSON)) {
      return StatusReport.of(status, Instant.now(), terminal.style(Terminal.Stream.OUT));
    }
    Node.Entries tree = (Node.Entries) NodeWriter.write(status);
    return NodeJson.pretty(tree.with("watermark", NodeWriter.write(status.watermark()))) + "\n";
  }
}
