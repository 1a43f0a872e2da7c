package dev.segue.execution.query;

import dev.segue.checkpoint.state.KeyedState;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.record.WatermarkRecord;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.EventTimes;
import dev.segue.execution.task.TaskReport;
import dev.segue.model.connector.Source;
import dev.segue.model.query.Progress;
import dev.segue.model.query.QueryStatus;
import dev.segue.model.tree.Node;
import dev.segue.model.vector.Values;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.PlanPrinter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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
  private long outputRows;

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

  void ran(BatchInfo batch, TaskReport tasks, long rows, EventTimes times) {
    report = tasks;
    outputRows = rows;
    if (times.count() > 0) {
      eventTime.put("min", Values.instant(times.least()));
      eventTime.put("avg", Values.instant(times.mean()));
      eventTime.put("max", Values.instant(times.greatest()));
    }
    long closing =
        batch.watermarks().closing() == KeyedState.FINISH
            ? batch.watermarks().late()
            : batch.watermarks().closing();
    if (closing != WatermarkRecord.NO_TIME) {
      eventTime.put("watermark", Values.instant(closing));
    }
    endPhase("addBatch");
  }

  Progress committed(
      CommitRecord record,
      PlanNode plan,
      List<ActiveSource> open,
      String sink,
      @Nullable String holder) {
    endPhase("commitOffsets");
    long nanos = phaseNanos - startNanos;
    durations.put("triggerExecution", TimeUnit.NANOSECONDS.toMillis(nanos));
    List<Progress.SourceProgress> sources = new ArrayList<>();
    long rows = 0;
    for (PlanNode.Scan scan : plan.inputs(PlanNode.Scan.class)) {
      long read = report.source(scan.name()).rows();
      Source source =
          open.stream()
              .filter(each -> each.scan().name().equals(scan.name()))
              .findFirst()
              .map(ActiveSource::source)
              .orElse(null);
      sources.add(
          new Progress.SourceProgress(
              PlanPrinter.label(scan),
              startOffsets.get(scan.name()),
              source == null ? null : source.describeOffset(),
              read,
              rate(read, startNanos - previousStartNanos),
              rate(read, nanos),
              source == null ? null : source.backlog()));
      rows += read;
    }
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
        stateOf(record),
        sources,
        new Progress.SinkProgress(sink, outputRows, report.sinkMetrics()),
        status.sequences(),
        status.variables(),
        report.malformedRows(),
        holder);
  }

  private List<Progress.StateProgress> stateOf(CommitRecord record) {
    List<Progress.StateProgress> steps = new ArrayList<>();
    for (CommitRecord.StateRecord step : record.state()) {
      TaskReport.StateReport state = report.state(steps.size());
      List<StateUpdate.Result> results = state.results();
      Map<String, Long> custom =
          step.step().startsWith("dropDuplicates")
              ? Map.of("numDroppedDuplicateRows", state.duplicates())
              : Map.of();
      steps.add(
          new Progress.StateProgress(
              step.step(),
              step.version().rows(),
              results.stream().mapToLong(StateUpdate.Result::updated).sum(),
              results.stream().mapToLong(StateUpdate.Result::removed).sum(),
              state.late(),
              results.stream().mapToLong(StateUpdate.Result::memoryBytes).sum(),
              custom));
    }
    return steps;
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
