package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.state.KeyedState;
import dev.segue.execution.batch.PlanWalk;
import dev.segue.execution.batch.Stages;
import dev.segue.execution.local.Errand;
import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.record.Dropped;
import dev.segue.execution.record.SequenceRecord;
import dev.segue.execution.record.SourceRecord;
import dev.segue.execution.record.StoredValue;
import dev.segue.execution.record.WatermarkRecord;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.sequence.SourceHost;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.Lane;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.watermark.WatermarkTracker;
import dev.segue.model.connector.Resources;
import dev.segue.model.connector.SourceContext;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.expression.Expression;
import dev.segue.model.plan.Pace;
import dev.segue.model.query.Progress;
import dev.segue.model.type.Primitive;
import dev.segue.model.vector.Values;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.step.KeyedOperation;
import dev.segue.planner.step.Variables;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query's batches, from a takeover until a stop or a failure. Each is planned, run, committed and
 * published. Nothing here survives a failure: the next attempt starts from the log.
 */
final class MicroBatchExecution implements Closeable {
  private static final int MOST_GAPS_KEPT = 50;

  private final Setting setting;
  private final Takeover takeover;
  private final PlanNode plan;
  private final Committer committer;
  private final CommitOverlap overlap;
  private final TaskRunner runner;
  private final Events events;
  private final List<SequentialUnionExecution> sequences = new ArrayList<>();
  private final Map<String, SourceRecord> sourceRecords;
  private final WatermarkTracker watermark;
  private final StateVersions state;
  private final Map<String, Expression.Literal> carried;
  private final List<String> gaps;
  private final List<Runnable> announcements = new ArrayList<>();
  private CommitRecord last;
  private boolean hasUnloggedChanges = true;

  MicroBatchExecution(
      Setting setting,
      Takeover takeover,
      TaskRunner runner,
      String checkpoint,
      long epoch,
      Events events) {
    this.setting = setting;
    this.takeover = takeover;
    this.runner = runner;
    this.events = events;
    CheckedJob job = takeover.job();
    plan = job.plan();
    committer = takeover.committer();
    overlap = new CommitOverlap(setting.options());
    last = job.record();
    sourceRecords = new LinkedHashMap<>(last.sources());
    carried = StoredValue.literals(last.carried());
    gaps = new ArrayList<>(last.gaps());
    SourceHost host =
        new SourceHost(
            plan,
            job.surroundings(),
            runner,
            job.projections(),
            checkpoint,
            epoch,
            isBounded() ? SourceContext.End.THIS_RUN : SourceContext.End.OPEN,
            this::noteGap);
    for (PlanNode.Sequence sequence : plan.inputs(PlanNode.Sequence.class)) {
      sequences.add(
          new SequentialUnionExecution(
              sequence, last.sequences().get(sequence.index()), sourceRecords, host));
    }
    watermark = new WatermarkTracker(plan, sequences, last.watermark(), runner, job.surroundings());
    state = new StateVersions(setting, checkpoint, epoch, last.state());
  }

  /** Whether the query stops when it has caught up. */
  boolean isBounded() {
    return setting.options().finish() || setting.job().pace() instanceof Pace.AvailableNow;
  }

  boolean isFinished() {
    return last.finished();
  }

  boolean writesFiles() {
    return committer.writers() != null;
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
    state.clean();
    events.committed(last);
    if (!last.finished()) {
      settle();
    }
  }

  /** Whether a batch is due after a look: for rows, or for a watermark that has moved. */
  boolean isBatchDue() throws IOException {
    settle();
    watermark.advance();
    boolean evicts =
        plan.stepsIn(Step.Stateful.class).stream()
            .anyMatch(step -> ((Step.Stateful) step.role()).evicts());
    return sequences.stream().anyMatch(SequentialUnionExecution::hasBacklog)
        || (evicts && watermark.hasMoved());
  }

  /** Asks the active children, and only those, for the next batch's splits. It may wait. */
  void plan() throws IOException {
    for (ActiveSource source : sources()) {
      source.plan();
    }
  }

  /**
   * Runs the planned batch. Its commit may still be under way when this returns.
   *
   * @param onCommit what to do, on this thread, once the batch is known to have committed
   */
  void runBatch(ProgressMeter meter, Runnable onCommit) throws IOException {
    run(watermark.forNextBatch(), meter, onCommit);
    settle();
  }

  /** Runs a last batch that closes every window. */
  void finish(ProgressMeter meter) throws IOException {
    run(
        new KeyedOperation.Watermarks(watermark.forNextBatch().late(), KeyedState.FINISH),
        meter,
        () -> {});
  }

  boolean isCommitting() {
    return overlap.isUnderWay();
  }

  /** Waits for a commit that is under way, and reports it. */
  void awaitCommit() throws IOException {
    overlap.await();
  }

  @Override
  public void close() {
    Resources.discard(runner);
    sequences.forEach(SequentialUnionExecution::close);
    state.close();
    committer.tidy();
    takeover.sinks().close();
  }

  private void run(KeyedOperation.Watermarks watermarks, ProgressMeter meter, Runnable onCommit)
      throws IOException {
    meter.planned(sources());
    BatchInfo batch =
        new BatchInfo(
            last.batchId() + 1,
            Values.micros(now()),
            watermarks,
            ActiveSource.overlapOf(sources()),
            requireNonNull(committer.rejectWriters()),
            setting.job().rejects() == null);
    try (Stages stages = new Stages(runner, batch)) {
      Variables variables =
          new Variables(setting.job().params())
              .with(
                  Map.of(Variables.BATCH_ID, new Expression.Literal(Primitive.BIGINT, batch.id())));
      PlanWalk walk =
          new PlanWalk(
              stages,
              new BatchInputs(sequences, watermark, state, batch, carried),
              takeover.job().surroundings().environment(batch::timeMicros));
      List<Lane> lanes = walk.walk(plan, variables);
      StagingSink.Writers writers = committer.writers();
      Stages.Collected rows = writers == null ? stages.collect(lanes) : null;
      if (writers != null) {
        stages.write(lanes, writers);
      }
      TaskReport report = stages.report();
      overlap.await();
      meter.ran(
          batch,
          report,
          rows == null ? report.writtenRows() : rows.count(),
          advance(batch, report));
      commit(report, rows, meter, onCommit);
    }
  }

  private void commit(
      TaskReport report, Stages.@Nullable Collected rows, ProgressMeter meter, Runnable onCommit)
      throws IOException {
    CommitRecord record = snapshot();
    TaskRunner.Unsynced files = runner.takeUnsynced();
    Errand.Work commit =
        () -> {
          files.await();
          committer.commit(record, report, rows);
        };
    if (rows == null && !hasUnloggedChanges && overlap.suits(record.batchId(), sources())) {
      // The sources move on with the next batch, so they are described now.
      Progress progress = progress(meter, record);
      overlap.start(
          commit,
          () -> {
            state.committed();
            events.committed(record);
            events.progressed(progress);
            onCommit.run();
          });
    } else {
      commit.run();
      state.committed();
      afterLogging(meter);
      onCommit.run();
    }
  }

  /** Moves everything past a batch that has run. None of it counts until the batch commits. */
  private EventTimes advance(BatchInfo batch, TaskReport report) throws IOException {
    state.advance(batch, report);
    long late = last.dropped().late();
    long duplicates = last.dropped().duplicates();
    for (int rank = 0; rank < state.steps().size(); rank++) {
      late += report.state(rank).late();
      duplicates += report.state(rank).duplicates();
    }
    Dropped dropped =
        new Dropped(late, duplicates, last.dropped().malformed() + report.malformedRows());
    last =
        last.after(batch.id(), now(), batch.watermarks().closing() == KeyedState.FINISH, dropped);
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
            last.batchId(),
            now(),
            WatermarkRecord.instant(watermark.forNextBatch().closing()),
            last.dropped());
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
        record, plan, sources(), takeover.sinks().sink().description(), watermark.holder());
  }

  private CommitRecord snapshot() {
    List<SequenceRecord> records =
        sequences.stream().map(SequentialUnionExecution::record).toList();
    return new CommitRecord(
        last.id(),
        last.name(),
        last.batchId(),
        last.committedAt(),
        last.finished(),
        records,
        last.departed(),
        new LinkedHashMap<>(sourceRecords),
        watermark.record(),
        state.steps(),
        StoredValue.ofAll(carried),
        last.dropped(),
        List.copyOf(gaps),
        last.destinations(),
        null,
        null);
  }

  private void noteGap(String description) {
    String shown = setting.secrets().redact(description);
    events.warned(shown);
    if (!gaps.contains(shown)) {
      gaps.add(shown);
      gaps.subList(0, Math.max(0, gaps.size() - MOST_GAPS_KEPT)).clear();
      hasUnloggedChanges = true;
    }
  }

  private Instant now() {
    return setting.options().clock().instant();
  }
}
