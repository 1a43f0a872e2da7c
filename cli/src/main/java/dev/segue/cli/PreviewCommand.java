package dev.segue.cli;

import dev.segue.cli.terminal.PreviewReport;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.job.Job;
import dev.segue.job.run.JobPreview;
import java.io.IOException;

/** {@code segue preview}. */
final class PreviewCommand {
  private static final int DEFAULT_ROWS = 20;

  private PreviewCommand() {}

  static void print(Arguments arguments, Terminal terminal) throws IOException {
    Settings settings = Settings.of(arguments);
    int rows = (int) arguments.number(Flag.ROWS, 0, Integer.MAX_VALUE, DEFAULT_ROWS);
    Job job = settings.load(arguments.file(arguments.operand()), terminal);
    JobPreview preview = Settings.engine().preview(job, settings.options(), rows, terminal::warn);
    if (arguments.has(Flag.JSON)) {
      PreviewReport.printJson(preview, terminal.out());
    } else {
      PreviewReport.print(preview, terminal.out(), terminal.style(Terminal.Stream.OUT));
    }
  }
}
