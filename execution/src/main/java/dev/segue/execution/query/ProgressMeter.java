package dev.segue.execution.query;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.Dropped;
import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.commit.Committer;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.TaskReport;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Source;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Times one batch's phases, and puts its progress together. */
final class ProgressMeter {
  private static final double NANOS_PER_SECOND = 1e9;

  private final String runId;
  private final Instant startedAt;
  private final long startNanos = System.nanoTime();
  private final long previousStartNanos;
  private final Map<String, Long> durations = new LinkedHashMap<>();
  private final Map<String, Node> startOffsets = new HashMap<>();
  private final Map<String, Instant> eventTime = new LinkedHashMap<>();
  private long phaseNanos = startNanos;
  private TaskReport report = new TaskReport();

  /** Starts timing, given the meter of the batch before. */
  ProgressMeter(String runId, Instant startedAt, @Nullable ProgressMeter previous) {
    this.runId = runId;
    this.startedAt = startedAt;
    this.previousStartNanos = previous == null ? startNanos : previous.startNanos;
  }

  Duration sinceStart() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  void planned(List<ActiveSource> sources) {
    sources.forEach(
        source -> startOffsets.put(source.scan().name(), source.source().describeOffset()));
    endPhase("latestOffset");
  }

  void ran(TaskReport tasks, EventTimes times, long watermark) {
    report = tasks;
    if (times.count() > 0) {
      eventTime.put("min", Values.instant(times.least()));
      eventTime.put("avg", Values.instant(times.mean()));
      eventTime.put("max", Values.instant(times.greatest()));
    }
    if (watermark != Watermarks.NO_TIME) {
      eventTime.put("watermark", Values.instant(watermark));
    }
    endPhase("addBatch");
  }

  Progress committed(
      CommitRecord record,
      PlanGraph plan,
      List<ActiveSource> open,
      Committer committer,
      @Nullable String holder,
      List<StepStatus> graph) {
    endPhase("commitOffsets");
    long nanos = phaseNanos - startNanos;
    durations.put("triggerExecution", TimeUnit.NANOSECONDS.toMillis(nanos));
    List<Progress.SourceProgress> sources = new ArrayList<>();
    long rows = 0;
    for (Operation.Scan scan : plan.operations(Operation.Scan.class)) {
      long read = report.source(scan.name()).rows();
      Source source =
          open.stream()
              .filter(each -> each.scan().name().equals(scan.name()))
              .findFirst()
              .map(ActiveSource::source)
              .orElse(null);
      sources.add(
          new Progress.SourceProgress(
              scan.label(),
              startOffsets.get(scan.name()),
              source == null ? null : source.describeOffset(),
              read,
              rate(read, startNanos - previousStartNanos),
              rate(read, nanos),
              source == null ? null : source.backlog()));
      rows += read;
    }
    Map<String, Progress.SinkProgress> outputs = new LinkedHashMap<>();
    for (OutputRecord output : record.outputs()) {
      TaskReport.SinkReport written = report.sink(output.id());
      outputs.put(
          output.name(),
          new Progress.SinkProgress(
              committer.output(output.id()).sink().description(),
              written.rows(),
              written.metrics()));
    }
    Dropped dropped = report.dropped();
    QueryStatus status = record.status();
    return new Progress(
        record.id(),
        runId,
        record.name(),
        startedAt,
        record.batchId(),
        TimeUnit.NANOSECONDS.toMillis(nanos),
        rows,
        rate(rows, startNanos - previousStartNanos),
        rate(rows, nanos),
        durations,
        eventTime,
        stateOf(record, plan),
        sources,
        sum(outputs.values()),
        outputs.containsKey("") ? Map.of() : outputs,
        status.sequences(),
        status.variables(),
        dropped.malformed(),
        dropped.noEventTime(),
        dropped.failed(),
        holder,
        graph);
  }

  private List<Progress.StateProgress> stateOf(CommitRecord record, PlanGraph plan) {
    List<Progress.StateProgress> steps = new ArrayList<>();
    for (PlanNode node : plan.nodes(PlanNode::keepsState)) {
      StateRecord state = record.state().get(steps.size());
      StepReport step = report.step(node.id());
      Map<String, Long> custom =
          node.step().takes(0, Distribution.KeysOnly.class)
              ? Map.of("numDroppedDuplicateRows", step.dropped().duplicates())
              : Map.of();
      steps.add(
          new Progress.StateProgress(
              state.step(),
              state.name(),
              state.rows(),
              step.sum(StateUpdate.Result::updated),
              step.sum(StateUpdate.Result::removed),
              step.dropped().late(),
              step.sum(StateUpdate.Result::memoryBytes),
              custom));
    }
    return steps;
  }

  private static Progress.SinkProgress sum(Collection<Progress.SinkProgress> outputs) {
    Map<String, Long> metrics = new TreeMap<>();
    outputs.forEach(
        output -> output.metrics().forEach((name, count) -> metrics.merge(name, count, Long::sum)));
    return new Progress.SinkProgress(
        outputs.stream().map(Progress.SinkProgress::description).collect(Collectors.joining(", ")),
        outputs.stream().mapToLong(Progress.SinkProgress::numOutputRows).sum(),
        metrics);
  }

  private void endPhase(String name) {
    long now = System.nanoTime();
    durations.put(name, TimeUnit.NANOSECONDS.toMillis(now - phaseNanos));
    phaseNanos = now;
  }

  private static double rate(long rows, long nanos) {
    return nanos <= 0 ? 0 : Math.round(rows * NANOS_PER_SECOND / nanos * 10) / 10.0;
  }
}
