package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.log.FencedException;
import dev.segue.checkpoint.log.RunMarker;
import dev.segue.execution.local.EngineThreads;
import dev.segue.execution.preview.Sample;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.start.Takeover;
import dev.segue.execution.task.TaskRunner;
import dev.segue.job.Job;
import dev.segue.job.run.LastError;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.Secrets;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.ThrottledException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Durations;
import dev.segue.storage.ProcessFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one query on its own thread. It handles an outage as it would a crash: it closes everything,
 * and recovers from the log.
 */
final class QueryThread implements RunningQuery {
  private static final Duration FIRST_RETRY = Duration.ofMillis(250);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  private final QueryContext query;
  private final ObserverDispatcher events;
  private final @Nullable ProcessFolder scratch;
  private final String checkpoint;
  private final CheckpointLog log;
  private final String runId = UUID.randomUUID().toString();
  private final QueryControl control = new QueryControl();
  private final BatchLimit limit = new BatchLimit();
  private final TriggerLoop loop;
  private final Thread thread;
  private volatile @Nullable PlanSummary plan;
  private volatile @Nullable SegueException failure;
  private volatile @Nullable RunMarker marker;
  private volatile long looksAtOutage = -1;
  private @Nullable PlanGraph analysed;
  private @Nullable MicroBatchExecution execution;

  private QueryThread(QueryContext query, ObserverDispatcher events) throws IOException {
    this.query = query;
    this.events = events;
    String given = query.job().checkpoint();
    scratch = given == null ? ProcessFolder.create("checkpoint") : null;
    checkpoint =
        scratch != null
            ? scratch.path().resolve("checkpoint").toString()
            : query.resolve(requireNonNull(given));
    log = CheckpointLog.open(query.storage(), checkpoint, query.background());
    loop = new TriggerLoop(query, control, limit, runId);
    thread =
        EngineThreads.create(
            "segue-query-" + query.job().name(), query.options().classLoader(), this::run);
  }

  static RunningQuery start(
      Job job,
      RunOptions options,
      TestHooks hooks,
      QueryObserver observer,
      @Nullable Sample sample) {
    Secrets secrets = new Secrets(job);
    ObserverDispatcher events = new ObserverDispatcher(observer, secrets);
    QueryContext query = new QueryContext(job, options, hooks, secrets, events::warned, sample);
    QueryThread run = null;
    try {
      run = new QueryThread(query, events);
      run.execution = run.takeOver();
      run.marker = RunMarker.start(query.storage(), run.checkpoint, hooks.clock());
    } catch (IOException | RuntimeException | Error e) {
      if (run != null) {
        run.release();
      }
      Resources.discard(query);
      throw secrets.redact(Failures.explain(e));
    }
    run.thread.start();
    return run;
  }

  @Override
  public String id() {
    return events.latest().id();
  }

  @Override
  public String runId() {
    return runId;
  }

  @Override
  public PlanSummary plan() {
    return requireNonNull(plan);
  }

  @Override
  public QueryStatus status() {
    return events.latest().status().withRun(!control.hasEnded(), marker().lastError());
  }

  @Override
  public Optional<LastError> outage() {
    return loop.completedLooks() == looksAtOutage && !control.hasEnded()
        ? Optional.ofNullable(marker().lastError())
        : Optional.empty();
  }

  @Override
  public Activity activity() {
    return loop.activity();
  }

  @Override
  public void requestStop() {
    control.requestStop();
  }

  @Override
  public boolean awaitEnd(Duration most) throws InterruptedException {
    TimeUnit.MILLISECONDS.timedJoin(thread, most.toMillis());
    return !thread.isAlive();
  }

  @Override
  public void awaitCaughtUp() throws InterruptedException {
    control.awaitCaughtUp();
  }

  @Override
  public boolean step() throws InterruptedException {
    return control.step();
  }

  @Override
  public Optional<SegueException> failure() {
    return Optional.ofNullable(failure);
  }

  private RunMarker marker() {
    return requireNonNull(marker);
  }

  private MicroBatchExecution takeOver() throws IOException {
    Runners.refuseIfUnavailable(query.options());
    Takeover takeover = Takeover.of(query, log, checkpoint);
    if (plan == null) {
      takeover.job().notices().forEach(events::warned);
    }
    plan = takeover.job().summary();
    analysed = takeover.job().plan();
    events.committed(takeover.job().record());
    TaskRunner runner = null;
    try {
      runner = Runners.open(query, takeover.job(), checkpoint);
      return new MicroBatchExecution(
          query, takeover, runner, checkpoint, log.epoch(), limit, events);
    } catch (IOException | RuntimeException e) {
      if (runner != null) {
        Resources.discard(runner);
      }
      takeover.sinks().close();
      throw e;
    }
  }

  private void run() {
    events.tell(observer -> observer.started(this));
    try {
      runThroughOutages();
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = query.secrets().redact(explain(e));
    } finally {
      markEnd(failure);
      release();
      Resources.discard(query);
      loop.show(failure == null ? "Stopped" : "Terminated with exception: " + failure.getMessage());
      events.tell(observer -> observer.ended(failure));
      control.end();
    }
  }

  private void runThroughOutages() throws InterruptedException {
    long outageStartNanos = 0;
    Duration wait = FIRST_RETRY;
    while (!control.isStopRequested()) {
      SegueException outage = attempt();
      if (outage == null) {
        return;
      }
      if (outage instanceof ThrottledException throttled && limit.shrink(throttled)) {
        events.warned(
            outage.detail().lines().findFirst().orElseThrow()
                + " Going on with batches of about "
                + limit.rows()
                + " rows.");
        continue;
      }
      marker().failed(query.secrets().redact(String.valueOf(outage.getMessage())));
      if (loop.completedLooks() != looksAtOutage) {
        looksAtOutage = loop.completedLooks();
        outageStartNanos = System.nanoTime();
        wait = FIRST_RETRY;
      }
      Duration left = query.job().retryFor().minusNanos(System.nanoTime() - outageStartNanos);
      if (left.isNegative() || left.isZero()) {
        throw outage.withNote(
            "It was retried for "
                + Durations.format(query.job().retryFor())
                + " (`retryFor`). Nothing committed is lost.");
      }
      events.warned(
          outage.getMessage()
              + "\n  Retrying for up to "
              + (left.toSeconds() + 1)
              + " s more (`retryFor`).");
      loop.show("Retrying after an outage");
      control.backOff(wait.compareTo(left) < 0 ? wait : left);
      wait =
          wait.multipliedBy(2).compareTo(LONGEST_RETRY) < 0 ? wait.multipliedBy(2) : LONGEST_RETRY;
    }
  }

  /** Runs until the end, and returns null; or until an outage, and returns that. */
  private @Nullable SegueException attempt() throws InterruptedException {
    try {
      if (execution == null) {
        // Check before taking over again, so that a fenced run cannot take its checkpoint back.
        log.verifyHeld();
        if (!control.interruptibly(() -> execution = takeOver())) {
          return null;
        }
      }
      loop.run(requireNonNull(execution));
      return null;
    } catch (IOException | RuntimeException e) {
      SegueException explained = Failures.explain(e);
      if (explained instanceof UnavailableException) {
        return explained;
      }
      throw fencedInstead(explained);
    } finally {
      MicroBatchExecution ended = execution;
      execution = null;
      if (ended != null) {
        ended.close();
      }
    }
  }

  /** A newer run deletes what this one was using, and that is the cause to report. */
  private SegueException fencedInstead(SegueException error) {
    try {
      log.verifyHeld();
    } catch (FencedException fenced) {
      return fenced;
    } catch (IOException | RuntimeException e) {
      error.addSuppressed(e);
    }
    return error;
  }

  private SegueException explain(Throwable thrown) {
    return thrown instanceof OutOfMemoryError noRoom
        ? new HeapDiagnosis(query, requireNonNull(analysed)).explain(noRoom)
        : Failures.explain(thrown);
  }

  private void markEnd(@Nullable SegueException cause) {
    if (cause instanceof FencedException) {
      marker().abandon();
      return;
    } else if (cause != null) {
      marker().failed(String.valueOf(cause.getMessage()));
    }
    marker().end();
  }

  /** Frees the checkpoint, and deletes it if it was only for this run. */
  private void release() {
    if (execution != null) {
      execution.close();
    }
    Resources.discard(log);
    if (scratch != null) {
      Resources.discard(scratch);
    }
  }
}
