package dev.segue.cli;

import dev.segue.cli.terminal.RunLog;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.job.Job;
import dev.segue.spi.error.SegueException;
import java.util.Optional;

/** {@code segue run}: a job file, or an application. */
record RunCommand(Terminal terminal, FailurePrinter failures, StopSignals signals) {
  int run(Arguments arguments) throws InterruptedException {
    terminal.startLog(arguments.choice(Flag.LOG, RunLog.Format.TEXT));
    Settings settings = Settings.of(arguments);
    Thread.currentThread().setContextClassLoader(settings.options().classLoader());
    try (Queries queries = new Queries(terminal, arguments, settings.options().maxBatches())) {
      String mainClass = arguments.value(Flag.CLASS);
      if (mainClass != null) {
        signals.onSignal(queries::stopAndExit);
        return new Application(failures, queries)
            .run(mainClass, arguments.laterOperands(), settings);
      }
      signals.onSignal(queries::stop);
      Job job = settings.load(arguments.file(arguments.operand()), terminal);
      queries.add(Settings.engine().start(job, settings.options(), queries.observer()));
      queries.awaitEnd();
      Optional<SegueException> failure = queries.failure();
      failure.ifPresent(failures::show);
      return ExitStatus.of(failure);
    }
  }
}
