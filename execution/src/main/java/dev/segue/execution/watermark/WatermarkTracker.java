package dev.segue.execution.watermark;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.WatermarkRecord;
import dev.segue.execution.pipeline.TimeProbe;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.option.Durations;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.Watermarks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query's {@code watermark} steps. Each follows its own input, and never goes back. */
public final class WatermarkTracker {
  /**
   * A hold is called pinned once the watermark has stood still for this many batches and half the
   * backlog.
   */
  private static final int PINNED_BATCHES = 2;

  /** By each step's owner, and its rank there. */
  private final Map<String, StepWatermark> steps = new LinkedHashMap<>();

  private final Map<NodeId, StepWatermark> stepsById = new HashMap<>();
  private final Map<NodeId, Set<PlanNode>> origins = new HashMap<>();
  private final List<SequentialUnionExecution> sequences;
  private final PlannerContext planner;
  private final QuietInputs quietInputs;
  private long least;
  private long leastAtLastBatch;

  private @Nullable String holder;
  private @Nullable String quietHolder;
  private int heldBatches;
  private double heldFromShare;
  private boolean warnedOfPin;
  private long aheadRows;

  public WatermarkTracker(
      PlanGraph plan,
      List<SequentialUnionExecution> sequences,
      WatermarkRecord record,
      TaskRunner runner,
      PlannerContext planner) {
    this.sequences = sequences;
    this.planner = planner;
    least = record.least();
    leastAtLastBatch = least;
    Map<String, Integer> ranks = new HashMap<>();
    Map<NodeId, Set<PlanNode>> after = new HashMap<>();
    for (PlanNode node : plan.nodes()) {
      Set<PlanNode> nearest = new LinkedHashSet<>();
      node.inputs().forEach(input -> nearest.addAll(after.getOrDefault(input.id(), Set.of())));
      boolean marks = node.effect(RowEffect.MarksEventTime.class).isPresent();
      if (marks) {
        String owner = node.operation(Operation.Apply.class).owner();
        String key = owner + "/" + ranks.merge(owner, 1, Integer::sum);
        StepWatermark step =
            new StepWatermark(
                node,
                sequences,
                runner,
                record.steps().getOrDefault(key, WatermarkRecord.Seen.NOTHING),
                now());
        steps.put(key, step);
        stepsById.put(node.id(), step);
      } else if (node.keepsState()) {
        origins.put(node.id(), nearest);
      }
      after.put(
          node.id(), marks || (node.keepsState() && !nearest.isEmpty()) ? Set.of(node) : nearest);
    }
    quietInputs = new QuietInputs(plan, stepsById, sequences);
  }

  /** The least of the steps' watermarks, as of the last {@link #advance}. */
  public long least() {
    return least;
  }

  /** The file, partition or quiet input that keeps the watermark back, if one does. */
  public @Nullable String holder() {
    return holder == null ? quietHolder : holder;
  }

  public List<TimeProbe> probesFor(ActiveSource source) {
    return steps.values().stream().flatMap(step -> step.probeFor(source).stream()).toList();
  }

  /** Moves each watermark as far as the times seen and the data waiting allow. */
  public void advance() throws IOException {
    Instant now = now();
    for (StepWatermark step : steps.values()) {
      step.advance(now);
    }
    steps.values().stream()
        .min(Comparator.comparingLong(StepWatermark::reached))
        .ifPresent(
            slowest -> {
              least = slowest.reached();
              holder = slowest.holder();
            });
  }

  /** Takes in a batch that has run, and returns its event times. */
  public EventTimes observe(TaskReport report) {
    EventTimes all = new EventTimes();
    for (StepWatermark step : steps.values()) {
      EventTimes times = report.eventTimes(step.id());
      step.observe(times);
      step.noteData(report, now());
      all.addAll(times);
      warnOfRowsAhead(times.ahead(), step.policy().maxAhead());
    }
    warnIfPinned();
    quietHolder = quietInputs.find(report);
    leastAtLastBatch = least;
    return all;
  }

  public WatermarkRecord record() {
    Map<String, WatermarkRecord.Seen> seen = new LinkedHashMap<>();
    steps.forEach((key, step) -> seen.put(key, step.seen()));
    return new WatermarkRecord(least, seen);
  }

  /**
   * The nearest nodes before a stateful one that give a watermark: {@code watermark} steps, and
   * stateful steps after those.
   */
  Set<PlanNode> originsOf(PlanNode stateful) {
    return requireNonNull(origins.get(stateful.id()));
  }

  /** Of the {@code watermark} steps that wait for a source, the one that has seen the least. */
  Optional<StepWatermark> holdingFor(ActiveSource source) {
    return steps.values().stream()
        .filter(step -> step.holdsFor(source))
        .min(Comparator.comparingLong(StepWatermark::greatest));
  }

  long reachedBy(PlanNode watermark) {
    return requireNonNull(stepsById.get(watermark.id())).reached();
  }

  /** Warns at the first, and then each time that their number has grown tenfold. */
  private void warnOfRowsAhead(long rows, Duration maxAhead) {
    long before = aheadRows;
    aheadRows += rows;
    if (rows > 0
        && (before == 0 || Long.toString(aheadRows).length() > Long.toString(before).length())) {
      planner.warn(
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
    if (holder == null || (least > leastAtLastBatch && leastAtLastBatch != Watermarks.NO_TIME)) {
      heldBatches = 0;
      heldFromShare = share;
    } else if (++heldBatches >= PINNED_BATCHES && share - heldFromShare > 0.5 && !warnedOfPin) {
      warnedOfPin = true;
      planner.warn(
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
    return planner.clock().instant();
  }
}
