package dev.segue.execution.query;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.checkpoint.record.SequenceRecord;
import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.checkpoint.record.StoredValue;
import dev.segue.checkpoint.record.WatermarkRecord;
import dev.segue.execution.commit.CommitOverlap;
import dev.segue.execution.commit.Committer;
import dev.segue.execution.inspect.StepMeter;
import dev.segue.execution.reject.RejectWarnings;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.sequence.SourceHost;
import dev.segue.execution.stage.Stages;
import dev.segue.execution.stage.StaticTables;
import dev.segue.execution.start.CheckedJob;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.start.Takeover;
import dev.segue.execution.state.StateVersions;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.watermark.Alignment;
import dev.segue.execution.watermark.EdgeWatermarks;
import dev.segue.execution.watermark.WatermarkTracker;
import dev.segue.job.Trigger;
import dev.segue.job.run.Progress;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's batches, from a takeover until a stop or a failure. Each is planned, run, committed and
 * published. Nothing here survives a failure: the next attempt starts from the log.
 */
final class MicroBatchExecution implements Closeable {
  private static final int MOST_GAPS_KEPT = 50;

  private final QueryContext query;
  private final Takeover takeover;
  private final PlanGraph plan;
  private final Committer committer;
  private final CommitOverlap overlap;
  private final TaskRunner runner;
  private final ObserverDispatcher events;
  private final List<SequentialUnionExecution> sequences = new ArrayList<>();
  private final Map<String, SourceRecord> sourceRecords;
  private final WatermarkTracker watermark;
  private final Alignment alignment;
  private final StateVersions state;
  private final StepMeter steps;
  private final StaticTables tables;
  private final RejectWarnings rejectWarnings;
  private final int keyGroups;
  private final Map<String, Expression.Literal> carried;
  private final List<String> gaps;
  private final List<Runnable> announcements = new ArrayList<>();
  private CommitRecord last;
  private boolean hasUnloggedChanges = true;

  MicroBatchExecution(
      QueryContext query,
      Takeover takeover,
      TaskRunner runner,
      String checkpoint,
      long epoch,
      BatchLimit limit,
      ObserverDispatcher events) {
    this.query = query;
    this.takeover = takeover;
    this.runner = runner;
    this.events = events;
    CheckedJob job = takeover.job();
    plan = job.plan();
    committer = takeover.committer();
    runner
        .sinkTasks()
        .ifPresent(
            tasks -> committer.outputs().forEach(output -> output.context().useCluster(tasks)));
    overlap = new CommitOverlap(query.background(), query.hooks());
    last = job.record();
    sourceRecords = new LinkedHashMap<>(last.sources());
    carried = StoredValue.literals(last.carried());
    gaps = new ArrayList<>(last.gaps());
    SourceHost host =
        new SourceHost(
            job.written(),
            plan,
            query.planner(),
            runner,
            checkpoint,
            epoch,
            isBounded() ? SourceContext.End.THIS_RUN : SourceContext.End.OPEN,
            limit::rows,
            this::noteGap,
            query.sample());
    for (PlanNode sequence : plan.sequences()) {
      sequences.add(
          new SequentialUnionExecution(
              sequence, last.sequences().get(sequences.size()), sourceRecords, host));
    }
    watermark = new WatermarkTracker(plan, sequences, last.watermark(), runner, query.planner());
    alignment = new Alignment(plan, watermark, runner.targetRows());
    state =
        new StateVersions(
            plan,
            last.state(),
            query.storage(),
            checkpoint,
            epoch,
            query.background().isParallel());
    steps = new StepMeter(plan, query, committer, state, last.overview());
    tables = new StaticTables(query.planner());
    rejectWarnings = new RejectWarnings(events::warned, query.rejectsFolder());
    keyGroups = last.batchId() < 0 ? runner.keyGroups() : last.keyGroups();
  }

  /** Whether the query stops when it has caught up. */
  boolean isBounded() {
    return query.options().finish() || query.job().trigger() instanceof Trigger.AvailableNow;
  }

  boolean isFinished() {
    return last.finished();
  }

  /** The least time between batches that suits every sink. */
  Duration preferredInterval() {
    return Collections.max(
        committer.outputs().stream()
            .filter(output -> !output.isRejects())
            .map(output -> output.sink().preferredInterval())
            .toList());
  }

  /**
   * Has the sinks show the committed rows that are due, and returns how long it is until more are.
   */
  Optional<Duration> publishWhatIsDue() throws IOException {
    awaitCommit();
    committer.publishWhatIsDue();
    notePublished();
    return committer.nextPublication().map(due -> Duration.between(now(), due));
  }

  /** Ends a run that has not failed: all that is committed comes into sight. */
  void stop() throws IOException {
    awaitCommit();
    committer.publishAll();
    notePublished();
  }

  /** Logs that rows have come into sight, so that the status stops saying that they wait. */
  private void notePublished() throws IOException {
    List<String> pending =
        committer.logged().pending().stream().map(CommitRecord.Pending::output).toList();
    if (committer.outputs().stream()
        .filter(output -> output.sink().publishesLater() && pending.contains(output.id()))
        .anyMatch(output -> output.sink().publishesAt().isEmpty())) {
      committer.note(committer.logged());
      events.committed(committer.logged());
    }
  }

  List<ActiveSource> sources() {
    return sequences.stream().flatMap(sequence -> sequence.sources().stream()).toList();
  }

  boolean isBackfilling() {
    return !sequences.stream().allMatch(SequentialUnionExecution::isAtFinalChild);
  }

  /** Ends recovery, and opens the active children. */
  void open() throws IOException {
    committer.replay();
    events.committed(last);
    if (!last.finished()) {
      settle();
      state.clean(last.departedState());
    }
  }

  /**
   * Whether a batch is due after a look: for rows, for a watermark that has moved, or for a timer.
   */
  boolean isBatchDue() throws IOException {
    settle();
    watermark.advance();
    long now = Values.micros(now());
    return sequences.stream().anyMatch(SequentialUnionExecution::hasBacklog)
        || new EdgeWatermarks(watermark, state, false).haveMoved()
        || state.records().stream().anyMatch(step -> step.wakeAt() != null && step.wakeAt() <= now);
  }

  /** Asks the active children, and only those, for the next batch's splits. It may wait. */
  void plan() throws IOException {
    alignment.plan(sources());
  }

  /**
   * Runs the planned batch. Its commit may still be under way when this returns.
   *
   * @param onCommit what to do, on this thread, once the batch is known to have committed
   */
  void runBatch(ProgressMeter meter, Runnable onCommit) throws IOException {
    run(new EdgeWatermarks(watermark, state, false), meter, onCommit);
    settle();
  }

  /** Runs a last batch that closes every window. */
  void finish(ProgressMeter meter) throws IOException {
    run(new EdgeWatermarks(watermark, state, true), meter, () -> {});
  }

  boolean isCommitting() {
    return overlap.isUnderWay();
  }

  /** Ends the last commit, with its report and its log entry, since no batch follows at once. */
  void awaitCommit() throws IOException {
    overlap.await();
    committer.logOwedEntry();
  }

  @Override
  public void close() {
    Resources.discard(tables);
    Resources.discard(runner);
    sequences.forEach(SequentialUnionExecution::close);
    state.close();
    committer.tidy();
    takeover.sinks().close();
  }

  private void run(EdgeWatermarks watermarks, ProgressMeter meter, Runnable onCommit)
      throws IOException {
    meter.planned(sources());
    BatchInfo batch =
        new BatchInfo(
            last.batchId() + 1,
            Values.micros(now()),
            keyGroups,
            ActiveSource.overlapOf(sources()),
            committer.output(OutputRecord.REJECTS).sink().writers().orElseThrow(),
            query.job().rejects() == null);
    try (Stages stages = new Stages(runner, batch)) {
      Map<String, Iterable<Batch>> rows =
          new BatchRun(sequences, watermark, watermarks, state, batch, carried)
              .run(plan, stages, committer, tables, query.planner());
      TaskReport report = stages.report();
      overlap.await();
      long least = watermark.least();
      meter.ran(report, advance(batch, watermarks, report), least);
      commit(
          report,
          rows,
          meter,
          () -> {
            rejectWarnings.add(report.dropped(), now());
            onCommit.run();
          });
    }
  }

  private void commit(
      TaskReport report, Map<String, Iterable<Batch>> rows, ProgressMeter meter, Runnable onCommit)
      throws IOException {
    CommitRecord record = snapshot();
    TaskRunner.Unsynced files = runner.takeUnsynced();
    if (rows.isEmpty() && !hasUnloggedChanges && overlap.suits(record.batchId(), sources())) {
      // Take the progress now, since the next batch moves the sources on while this one commits.
      Progress progress = progress(meter, record);
      overlap.start(
          () -> committer.commit(record, report, rows, files, false),
          () -> {
            state.committed();
            events.committed(committer.logged());
            events.progressed(progress);
            onCommit.run();
          });
    } else {
      committer.commit(record, report, rows, files, keepsWhatLogNames());
      state.committed();
      afterLogging(meter);
      onCommit.run();
    }
  }

  /** Whether all that the last entry refers to will outlast the batch that is being committed. */
  private boolean keepsWhatLogNames() {
    return !hasUnloggedChanges
        && !state.dropsFiles()
        && sources().stream().allMatch(active -> active.source().keepsEarlierPositions());
  }

  /** Moves everything past a batch that has run. None of it counts until the batch commits. */
  private EventTimes advance(BatchInfo batch, EdgeWatermarks watermarks, TaskReport report)
      throws IOException {
    state.advance(batch.id(), watermarks::of, report);
    steps.advance(report);
    last =
        last.after(batch.id(), now(), watermarks.finishes(), last.dropped().plus(report.dropped()));
    for (SequentialUnionExecution sequence : sequences) {
      sequence.advance(report);
    }
    EventTimes times = watermark.observe(report);
    turn();
    watermark.advance();
    return times;
  }

  /**
   * Opens each child whose turn has come, passes the empty ones, and logs the ends that were fixed.
   */
  private void settle() throws IOException {
    do {
      for (SequentialUnionExecution sequence : sequences) {
        if (!sequence.isOpen()) {
          sequence.open().ifPresent(seam -> announcements.add(() -> events.crossed(seam)));
          hasUnloggedChanges = true;
        }
      }
      turn();
      if (hasUnloggedChanges) {
        overlap.await();
        committer.note(snapshot());
        afterLogging(null);
      }
    } while (!sequences.stream().allMatch(SequentialUnionExecution::isOpen));
  }

  private void turn() throws IOException {
    SequentialUnionExecution.Moment moment =
        new SequentialUnionExecution.Moment(
            last.batchId(), now(), WatermarkRecord.instant(watermark.least()), last.dropped());
    for (SequentialUnionExecution sequence : sequences) {
      hasUnloggedChanges |= sequence.moveIfDrained(moment);
      if (sequence.noteIfCaughtUp(last.dropped())) {
        sequence.lastSeam().ifPresent(seam -> announcements.add(() -> events.caughtUp(seam)));
        hasUnloggedChanges = true;
      }
    }
  }

  private void afterLogging(@Nullable ProgressMeter meter) throws IOException {
    hasUnloggedChanges = false;
    for (ActiveSource source : sources()) {
      source.source().committed();
    }
    events.committed(committer.logged());
    if (meter != null) {
      events.progressed(progress(meter, committer.logged()));
    }
    announcements.forEach(Runnable::run);
    announcements.clear();
  }

  private Progress progress(ProgressMeter meter, CommitRecord record) {
    return meter.committed(
        record, plan, sources(), committer, watermark.holder(), steps.lastBatch());
  }

  private CommitRecord snapshot() {
    List<SequenceRecord> records =
        sequences.stream().map(SequentialUnionExecution::record).toList();
    return last.at(
        keyGroups,
        records,
        sourceRecords,
        watermark.record(),
        state.records(),
        StoredValue.ofAll(carried),
        gaps,
        steps.overview(sources()));
  }

  private void noteGap(String description) {
    String shown = query.secrets().redact(description);
    events.warned(shown);
    if (!gaps.contains(shown)) {
      gaps.add(shown);
      gaps.subList(0, Math.max(0, gaps.size() - MOST_GAPS_KEPT)).clear();
      hasUnloggedChanges = true;
    }
  }

  private Instant now() {
    return query.planner().clock().instant();
  }
}
