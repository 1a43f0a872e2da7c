package dev.segue.execution.watermark;

import static dev.segue.spi.step.Watermarks.NO_TIME;
import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.WatermarkRecord;
import dev.segue.execution.pipeline.TimeProbe;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Hold;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.WatermarkPolicy;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one {@code watermark} step: the event times that it has seen, and the limit on how far it
 * may advance.
 */
final class StepWatermark {
  private final NodeId id;
  private final WatermarkPolicy policy;
  private final Map<String, SourceTrace> traces = new HashMap<>();
  private final List<SequentialUnionExecution> sequences;

  /** Those of them whose rows have its event time. The windows of an aggregate start a new one. */
  private final List<SequentialUnionExecution> holding;

  private final TaskRunner runner;
  private final Map<ActiveSource, SourceEventTime> times = new HashMap<>();
  private final Map<String, Long> lanes;
  private long reached;
  private long greatest;
  private @Nullable String holder;
  private Instant busyAt;

  /**
   * How far a watermark may go.
   *
   * @param holder the file or partition that keeps it from going further
   */
  private record Limit(long micros, @Nullable String holder) {
    Limit least(long other, String otherHolder) {
      return other < micros ? new Limit(other, otherHolder) : this;
    }
  }

  StepWatermark(
      PlanNode node,
      List<SequentialUnionExecution> all,
      TaskRunner runner,
      WatermarkRecord.Seen seen,
      Instant now) {
    RowEffect.MarksEventTime mark = node.effect(RowEffect.MarksEventTime.class).orElseThrow();
    this.id = node.id();
    this.policy = mark.policy();
    SourceTrace.of(node.input(), mark.column())
        .forEach(trace -> traces.put(trace.scan().name(), trace));
    this.sequences =
        PlanGraph.below(node).operations(Operation.Sequence.class).stream()
            .map(sequence -> all.get(sequence.index()))
            .toList();
    this.holding =
        sequences.stream()
            .filter(
                sequence ->
                    sequence.scans().stream().anyMatch(scan -> traces.containsKey(scan.name())))
            .toList();
    this.runner = runner;
    this.reached = seen.reached();
    this.greatest = seen.greatest();
    this.lanes = new TreeMap<>(seen.lanes());
    this.busyAt = now;
  }

  NodeId id() {
    return id;
  }

  WatermarkPolicy policy() {
    return policy;
  }

  /** How far it has come. */
  long reached() {
    return reached;
  }

  /** The file or partition that keeps it back, if one does. */
  @Nullable String holder() {
    return holder;
  }

  WatermarkRecord.Seen seen() {
    return new WatermarkRecord.Seen(reached, greatest, new TreeMap<>(lanes));
  }

  /** Moves as far as the times seen and the data waiting allow. */
  void advance(Instant now) throws IOException {
    noteActivity(now);
    Limit limit = limit(reached, now);
    reached = Math.max(reached, limit.micros());
    holder = limit.holder();
  }

  /**
   * What tasks must measure so that a source's slowest partition is known. Files say what they hold
   * themselves.
   */
  Optional<TimeProbe> probeFor(ActiveSource source) {
    return traces.containsKey(source.scan().name()) && policy.hold() && !source.readsFiles()
        ? timeOf(source).probe().map(time -> new TimeProbe(id, time, policy.maxAhead()))
        : Optional.empty();
  }

  /** Whether it takes its event time from a source, and waits for that source's backlog. */
  boolean holdsFor(ActiveSource source) {
    return policy.hold() && traces.containsKey(source.scan().name());
  }

  /** The greatest event time that it has seen. */
  long greatest() {
    return greatest;
  }

  /**
   * How far the slowest of a source's partitions with a backlog has come; {@code NO_TIME} if that
   * is not known.
   */
  long slowestLane(ActiveSource source) throws IOException {
    return source.source().hold(timeOf(source)) instanceof Hold.Lanes held
        ? held.behind().stream()
            .mapToLong(
                lane -> lanes.getOrDefault(EventTimes.laneKey(source.scan().name(), lane), NO_TIME))
            .min()
            .orElse(NO_TIME)
        : NO_TIME;
  }

  void observe(EventTimes batch) {
    greatest = Math.max(greatest, batch.greatest());
    batch.greatestByLane().forEach((lane, time) -> lanes.merge(lane, time, Math::max));
  }

  /** Notes that the sources below it are not idle, if they are not. */
  private void noteActivity(Instant now) {
    if (sequences.stream()
        .anyMatch(
            sequence ->
                !sequence.isAtFinalChild() || !sequence.isOpen() || sequence.hasBacklog())) {
      busyAt = now;
    }
  }

  /** Notes a batch's end, if the batch read from the sources below it. */
  void noteData(TaskReport report, Instant now) {
    if (report.eventTimes(id).count() > 0
        || traces.keySet().stream()
            .anyMatch(source -> !report.source(source).results().isEmpty())) {
      busyAt = now;
    }
  }

  /** How far it may go now. The sources are asked only if it could pass the floor. */
  private Limit limit(long floor, Instant now) throws IOException {
    boolean backfills =
        policy.backfillDelay() != null
            && !sequences.stream().allMatch(SequentialUnionExecution::hasCaughtUp);
    long delay = Values.micros(backfills ? requireNonNull(policy.backfillDelay()) : policy.delay());
    long latest = greatest;
    if (policy.idleAfter() != null
        && !now.isBefore(busyAt.plus(policy.idleAfter()))
        && sequences.stream().noneMatch(SequentialUnionExecution::hasBacklog)) {
      // Round to whole seconds, so that an idle query runs at most one batch a second.
      latest = Math.max(latest, Values.micros(now.truncatedTo(ChronoUnit.SECONDS)));
    }
    Limit limit = new Limit(behind(latest, delay), null);
    if (!policy.hold()) {
      lanes.clear();
      return limit;
    }
    Set<String> waiting = new HashSet<>();
    for (SequentialUnionExecution sequence : holding) {
      if (!sequence.isOpen()) {
        // Hold the watermark: the next child's waiting event times are unknown until it opens.
        limit = new Limit(NO_TIME, null);
        continue;
      }
      limit = belowLacking(limit, sequence);
      for (ActiveSource source : sequence.sources()) {
        if (!source.readsFiles() || limit.micros() > floor) {
          limit = held(limit, source, delay, waiting);
        }
      }
    }
    lanes.keySet().retainAll(waiting);
    return limit;
  }

  /** The search saw only samples, so the records around them get the usual delay. */
  private Limit belowLacking(Limit limit, SequentialUnionExecution sequence) {
    long delay = Math.max(1, Values.micros(policy.delay()));
    Limit held = limit;
    for (HistoryEnd end : sequence.historyEnds()) {
      for (HistoryEnd.Partition partition : end.partitions()) {
        for (HistoryEnd.Floor floor : partition.floors()) {
          held = held.least(behind(floor.micros(), delay), partition.name());
        }
      }
    }
    return held;
  }

  private Limit held(Limit limit, ActiveSource source, long delay, Set<String> waiting)
      throws IOException {
    Hold hold = source.source().hold(timeOf(source));
    if (hold instanceof Hold.NotBefore files) {
      return limit.least(behind(files.micros(), 1), files.holder());
    }
    Limit held = limit;
    for (String lane : ((Hold.Lanes) hold).behind()) {
      String key = EventTimes.laneKey(source.scan().name(), lane);
      waiting.add(key);
      held = held.least(behind(lanes.getOrDefault(key, NO_TIME), delay), lane);
    }
    return held;
  }

  SourceEventTime timeOf(ActiveSource source) {
    return times.computeIfAbsent(
        source,
        unused ->
            new SourceEventTime(source, requireNonNull(traces.get(source.scan().name())), runner));
  }

  /** A time less a delay, cut to milliseconds as Spark's watermark is. */
  private static long behind(long micros, long delay) {
    return micros < NO_TIME + delay + 1000 ? NO_TIME : Math.floorDiv(micros - delay, 1000) * 1000;
  }
}
