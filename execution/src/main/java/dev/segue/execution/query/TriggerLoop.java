package dev.segue.execution.query;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.start.QueryContext;
import dev.segue.job.Trigger;
import dev.segue.job.run.RunningQuery;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Decides when batches run, and when a run is over. It lasts for a run, across retries. */
final class TriggerLoop {

  private static final Duration LONGEST_IDLE_WAIT = Duration.ofSeconds(1);
  private static final Duration IDLE_WAIT_FOR_SEVERAL = Duration.ofMillis(50);

  private final QueryContext query;
  private final QueryControl control;
  private final BatchLimit limit;
  private final String runId;
  private volatile RunningQuery.Activity activity =
      new RunningQuery.Activity("Starting", false, false);
  private @Nullable ProgressMeter lastBatch;
  private long batches;
  private final AtomicLong completedLooks = new AtomicLong();

  TriggerLoop(QueryContext query, QueryControl control, BatchLimit limit, String runId) {
    this.limit = limit;
    this.query = query;
    this.control = control;
    this.runId = runId;
  }

  RunningQuery.Activity activity() {
    return activity;
  }

  void show(String message) {
    activity = new RunningQuery.Activity(message, false, false);
  }

  /** Grows whenever the sources and the sink have all answered. */
  long completedLooks() {
    return completedLooks.get();
  }

  /** Runs batches until the query is done or asked to stop. */
  void run(MicroBatchExecution execution) throws IOException, InterruptedException {
    execution.open();
    try (Closeable lastCommit = execution::awaitCommit) {
      runBatches(execution);
    }
    execution.stop();
  }

  private void runBatches(MicroBatchExecution execution) throws IOException, InterruptedException {
    while (!execution.isFinished() && mayRunAnother(execution)) {
      if (query.hooks().isStepped()) {
        control.awaitStep();
      }
      long ticket = control.catchUpTicket();
      ProgressMeter meter = new ProgressMeter(runId, query.planner().clock().instant(), lastBatch);
      if (!control.interruptibly(() -> look(execution))) {
        return;
      }
      boolean due = execution.isBatchDue();
      if (due) {
        activity = new RunningQuery.Activity("Processing new data", true, true);
        if (!control.interruptibly(execution::plan)) {
          return;
        }
        limit.planned(execution.sources());
        execution.runBatch(meter, this::countBatch);
        limit.ran(meter.sinceStart());
        lastBatch = meter;
      } else {
        execution.awaitCommit();
        if (query.options().finish()) {
          execution.finish(meter);
        }
        completedLooks.incrementAndGet();
      }
      control.looked(ticket, due);
      if (!due && execution.isBounded()) {
        return;
      }
      if (!query.hooks().isStepped() && !execution.isBounded() && mayRunAnother(execution)) {
        rest(execution, due ? meter : null);
      }
    }
  }

  private void countBatch() {
    batches++;
    completedLooks.incrementAndGet();
  }

  private boolean mayRunAnother(MicroBatchExecution execution) {
    return batches + (execution.isCommitting() ? 1 : 0) < query.options().maxBatches();
  }

  /** Whoever waits for a step or a catch-up must get all that has arrived. */
  private void look(MicroBatchExecution execution) throws IOException {
    for (ActiveSource source : execution.sources()) {
      if (query.hooks().isStepped() || (control.isHurried() && !source.hasBacklog())) {
        source.look();
      } else {
        source.lookIfDue();
      }
    }
  }

  private void rest(MicroBatchExecution execution, @Nullable ProgressMeter batch)
      throws IOException, InterruptedException {
    List<ActiveSource> sources = execution.sources();
    if (batch != null) {
      activity =
          new RunningQuery.Activity(
              "Waiting for next trigger",
              sources.stream().anyMatch(ActiveSource::hasBacklog),
              false);
      pause(execution, interval(execution), batch);
      return;
    }
    execution.publishWhatIsDue();
    show("Waiting for data to arrive");
    if (sources.size() > 1) {
      control.pause(IDLE_WAIT_FOR_SEVERAL);
    } else if (!control.isHurried()) {
      control.interruptibly(() -> sources.get(0).source().awaitData(LONGEST_IDLE_WAIT));
    }
  }

  /** Waits for the next trigger, and shows committed rows that fall due meanwhile. */
  private void pause(MicroBatchExecution execution, Duration interval, ProgressMeter batch)
      throws IOException, InterruptedException {
    for (Duration left = interval.minus(batch.sinceStart());
        left.compareTo(Duration.ZERO) > 0 && !control.isHurried();
        left = interval.minus(batch.sinceStart())) {
      control.pause(Collections.min(List.of(left, execution.publishWhatIsDue().orElse(left))));
    }
  }

  private Duration interval(MicroBatchExecution execution) {
    List<ActiveSource> backlogs =
        execution.sources().stream().filter(ActiveSource::hasBacklog).toList();
    if (execution.isBackfilling() || backlogs.stream().anyMatch(source -> !source.isThrottled())) {
      return Duration.ZERO;
    }
    if (query.job().trigger() instanceof Trigger.Every every) {
      return every.interval();
    }
    return backlogs.isEmpty() ? execution.preferredInterval() : Duration.ZERO;
  }
}
