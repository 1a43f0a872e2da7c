package dev.segue.execution.watermark;

import dev.segue.execution.record.WatermarkRecord;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.TimeProbe;
import dev.segue.model.tree.Durations;
import dev.segue.planner.analysis.Lineage;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.analysis.Surroundings;
import dev.segue.planner.step.KeyedOperation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query's watermark: the least of its steps', and never less than it was. */
public final class WatermarkTracker {
  /**
   * A hold is called pinned once the watermark has stood still for this many batches and half the
   * backlog.
   */
  private static final int PINNED_BATCHES = 2;

  private final List<StepWatermark> steps = new ArrayList<>();
  private final List<SequentialUnionExecution> sequences;
  private final Surroundings surroundings;
  private long last;
  private long next;
  private @Nullable String holder;
  private int heldBatches;
  private double heldFromShare;
  private boolean warnedOfPin;
  private long aheadRows;

  public WatermarkTracker(
      PlanNode plan,
      List<SequentialUnionExecution> sequences,
      WatermarkRecord record,
      TaskRunner runner,
      Surroundings surroundings) {
    this.sequences = sequences;
    this.surroundings = surroundings;
    last = record.last();
    next = record.next();
    for (Step.Defined step : plan.stepsIn(Step.Watermark.class)) {
      Step.Watermark role = (Step.Watermark) step.role();
      List<Lineage.Trace> traces = Lineage.ofWatermark(plan, step);
      List<SequentialUnionExecution> below =
          sequences.stream()
              .filter(
                  sequence ->
                      sequence.activeChild().plan().inputs(PlanNode.Scan.class).stream()
                          .anyMatch(
                              scan ->
                                  traces.stream()
                                      .anyMatch(trace -> trace.scan().name().equals(scan.name()))))
              .toList();
      steps.add(
          new StepWatermark(role, traces, below, runner, record.seen().get(role.key()), now()));
    }
  }

  /** The watermarks of the next batch, as of the last {@link #advance}. */
  public KeyedOperation.Watermarks forNextBatch() {
    return new KeyedOperation.Watermarks(last, next);
  }

  /** Whether the next batch would close more than the last did. */
  public boolean hasMoved() {
    return next > last;
  }

  /** The file or partition that keeps the watermark back, if one does. */
  public @Nullable String holder() {
    return holder;
  }

  public List<TimeProbe> probesFor(ActiveSource source) {
    return steps.stream().flatMap(step -> step.probeFor(source).stream()).toList();
  }

  /** Moves the watermark as far as the times seen and the data waiting allow. */
  public void advance() throws IOException {
    Instant now = now();
    StepWatermark.Limit least = null;
    for (StepWatermark step : steps) {
      step.noteActivity(now);
      StepWatermark.Limit limit = step.limit(next, now);
      least = least == null || limit.micros() < least.micros() ? limit : least;
    }
    if (least != null) {
      next = Math.max(next, least.micros());
      holder = least.holder();
    }
  }

  /** Takes in a batch that has run, and returns its event times. */
  public EventTimes observe(TaskReport report) {
    EventTimes all = new EventTimes();
    for (StepWatermark step : steps) {
      EventTimes times = report.eventTimes(step.step().key());
      step.observe(times);
      step.noteData(report, now());
      all.addAll(times);
      warnOfRowsAhead(times.ahead(), step.step().policy().maxAhead());
    }
    warnIfPinned();
    last = next;
    return all;
  }

  public WatermarkRecord record() {
    Map<String, WatermarkRecord.Seen> seen = new LinkedHashMap<>();
    steps.forEach(step -> seen.put(step.step().key(), step.seen()));
    return new WatermarkRecord(last, next, seen);
  }

  /** Warns at the first, and then each time that their number has grown tenfold. */
  private void warnOfRowsAhead(long rows, Duration maxAhead) {
    long before = aheadRows;
    aheadRows += rows;
    if (rows > 0
        && (before == 0 || Long.toString(aheadRows).length() > Long.toString(before).length())) {
      surroundings.warn(
          aheadRows
              + (aheadRows == 1 ? " row was" : " rows were")
              + " stamped more than "
              + Durations.format(maxAhead)
              + " (`maxAhead`) in the future. Such rows are processed, but do not move the watermark.");
    }
  }

  private void warnIfPinned() {
    long done = 0;
    long waiting = 0;
    for (SequentialUnionExecution sequence : sequences) {
      for (ActiveSource source : sequence.sources()) {
        done += source.readsFiles() ? source.source().backlog().done() : 0;
        waiting += source.readsFiles() ? source.source().backlog().waiting() : 0;
      }
    }
    double share = done / (double) Math.max(1, done + waiting);
    if (holder == null || (next > last && last != WatermarkRecord.NO_TIME)) {
      heldBatches = 0;
      heldFromShare = share;
    } else if (++heldBatches >= PINNED_BATCHES && share - heldFromShare > 0.5 && !warnedOfPin) {
      warnedOfPin = true;
      surroundings.warn(
          "the watermark has stood still for most of the backfill, held by the early rows of "
              + holder
              + ". Nothing is lost, but state grows until they are read."
              + (isHeldByPartition()
                  ? ""
                  : " If the files were written in time order, set `order: modified`."));
    }
  }

  private boolean isHeldByPartition() {
    return sequences.stream()
        .flatMap(sequence -> sequence.historyEnds().stream())
        .flatMap(end -> end.partitions().stream())
        .anyMatch(partition -> partition.name().equals(holder));
  }

  private Instant now() {
    return surroundings.clock().instant();
  }
}
