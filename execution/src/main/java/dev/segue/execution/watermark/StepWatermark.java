package dev.segue.execution.watermark;

import static dev.segue.execution.record.WatermarkRecord.NO_TIME;
import static java.util.Objects.requireNonNull;

import dev.segue.execution.record.WatermarkRecord;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.TimeProbe;
import dev.segue.model.connector.HistoryEnd;
import dev.segue.model.connector.Hold;
import dev.segue.model.vector.Values;
import dev.segue.planner.analysis.Lineage;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.step.WatermarkPolicy;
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

/** One {@code watermark} step: the times that it has seen, and how far it may go. */
final class StepWatermark {
  private final Step.Watermark step;
  private final List<Lineage.Trace> traces;
  private final List<SequentialUnionExecution> sequences;
  private final TaskRunner runner;
  private final Map<ActiveSource, SourceEventTime> times = new HashMap<>();
  private final Map<String, Long> lanes;
  private long greatest;
  private Instant busyAt;

  /**
   * How far a watermark may go.
   *
   * @param holder the file or partition that keeps it from going further
   */
  record Limit(long micros, @Nullable String holder) {
    Limit least(long other, String otherHolder) {
      return other < micros ? new Limit(other, otherHolder) : this;
    }
  }

  /** The sequences are those below the step. */
  StepWatermark(
      Step.Watermark step,
      List<Lineage.Trace> traces,
      List<SequentialUnionExecution> sequences,
      TaskRunner runner,
      WatermarkRecord.@Nullable Seen seen,
      Instant now) {
    this.step = step;
    this.traces = traces;
    this.sequences = sequences;
    this.runner = runner;
    this.greatest = seen == null ? NO_TIME : seen.greatest();
    this.lanes = new TreeMap<>(seen == null ? Map.of() : seen.lanes());
    this.busyAt = now;
  }

  Step.Watermark step() {
    return step;
  }

  WatermarkRecord.Seen seen() {
    return new WatermarkRecord.Seen(greatest, new TreeMap<>(lanes));
  }

  /**
   * What tasks must measure so that a source's slowest partition is known. Files say what they hold
   * themselves.
   */
  Optional<TimeProbe> probeFor(ActiveSource source) {
    boolean below = sequences.stream().anyMatch(sequence -> sequence.sources().contains(source));
    return below && step.policy().hold() && !source.readsFiles()
        ? timeOf(source).probe()
        : Optional.empty();
  }

  void observe(EventTimes batch) {
    greatest = Math.max(greatest, batch.greatest());
    batch.greatestByLane().forEach((lane, time) -> lanes.merge(lane, time, Math::max));
  }

  /** Notes that the sources below it are not idle, if they are not. */
  void noteActivity(Instant now) {
    if (sequences.stream()
        .anyMatch(
            sequence ->
                !sequence.isAtFinalChild() || !sequence.isOpen() || sequence.hasBacklog())) {
      busyAt = now;
    }
  }

  /** Notes a batch's end, if the batch read from the sources below it. */
  void noteData(TaskReport report, Instant now) {
    if (traces.stream()
        .anyMatch(trace -> !report.source(trace.scan().name()).results().isEmpty())) {
      busyAt = now;
    }
  }

  /** How far it may go now. The sources are asked only if it could pass the floor. */
  Limit limit(long floor, Instant now) throws IOException {
    WatermarkPolicy policy = step.policy();
    boolean backfills =
        policy.backfillDelay() != null
            && !sequences.stream().allMatch(SequentialUnionExecution::hasCaughtUp);
    long delay = Values.micros(backfills ? requireNonNull(policy.backfillDelay()) : policy.delay());
    long reached = greatest;
    if (policy.idleAfter() != null
        && !now.isBefore(busyAt.plus(policy.idleAfter()))
        && sequences.stream().noneMatch(SequentialUnionExecution::hasBacklog)) {
      // By whole seconds, so that a quiet query runs one batch a second at most.
      reached = Math.max(reached, Values.micros(now.truncatedTo(ChronoUnit.SECONDS)));
    }
    Limit limit = new Limit(behind(reached, delay), null);
    if (!policy.hold()) {
      lanes.clear();
      return limit;
    }
    Set<String> waiting = new HashSet<>();
    for (SequentialUnionExecution sequence : sequences) {
      if (!sequence.isOpen()) {
        // What the next child has waiting is not known until it is opened.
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
    long delay = Math.max(1, Values.micros(step.policy().delay()));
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

  private SourceEventTime timeOf(ActiveSource source) {
    return times.computeIfAbsent(
        source,
        unused -> {
          Lineage.Trace trace =
              traces.stream()
                  .filter(each -> each.scan().name().equals(source.scan().name()))
                  .findFirst()
                  .orElseThrow();
          return new SourceEventTime(source, step, trace.expression(), runner);
        });
  }

  /** A time less a delay, cut to milliseconds as Spark's watermark is. */
  private static long behind(long micros, long delay) {
    return micros < NO_TIME + delay + 1000 ? NO_TIME : Math.floorDiv(micros - delay, 1000) * 1000;
  }
}
