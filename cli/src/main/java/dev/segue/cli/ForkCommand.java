package dev.segue.cli;

import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.job.run.QueryStatus;

/** {@code segue fork}. */
final class ForkCommand {
  private ForkCommand() {}

  static void fork(Arguments arguments, Terminal terminal) {
    String target = arguments.laterOperands().get(0);
    QueryStatus fork = Settings.checkpoint(arguments).fork(arguments.absolute(target));
    if (fork.steps().isEmpty()) {
      terminal.warn(
          "an earlier version of Segue ran this query, and did not note where it writes. Take care that the fork shares no topic, table or `groupId` with it.");
    }
    terminal
        .err()
        .println(
            Style.harmless(
                "Forked "
                    + fork.name()
                    + " into "
                    + target
                    + ". Its output starts with batch "
                    + (fork.batchId() + 1)
                    + ".\nGive the job other destinations, then:\n  segue run JOB --checkpoint "
                    + target));
  }
}
