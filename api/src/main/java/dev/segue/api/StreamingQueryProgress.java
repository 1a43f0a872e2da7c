package dev.segue.api;

import dev.segue.job.run.Progress;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one batch did, under Spark's names. */
public final class StreamingQueryProgress {
  private final Progress progress;

  StreamingQueryProgress(Progress progress) {
    this.progress = progress;
  }

  /** The checkpoint's id. */
  public UUID id() {
    return UUID.fromString(progress.id());
  }

  /** The run's id. */
  public UUID runId() {
    return UUID.fromString(progress.runId());
  }

  /** The query's name. */
  public String name() {
    return progress.name();
  }

  /** When the batch started, in ISO 8601. */
  public String timestamp() {
    return progress.timestamp().toString();
  }

  /** The batch's id, from 0. */
  public long batchId() {
    return progress.batchId();
  }

  /** How long it took, in milliseconds. */
  public long batchDuration() {
    return progress.batchDuration();
  }

  /** How long each of its phases took. */
  public Map<String, Long> durationMs() {
    return Collections.unmodifiableMap(progress.durationMs());
  }

  /** The rows that it read. */
  public long numInputRows() {
    return progress.numInputRows();
  }

  /** The records that it could not read, and wrote to the rejects. */
  public long numMalformedRows() {
    return progress.numMalformedRows();
  }

  /** The rate at which rows arrived. */
  public double inputRowsPerSecond() {
    return progress.inputRowsPerSecond();
  }

  /** The rate at which it worked. */
  public double processedRowsPerSecond() {
    return progress.processedRowsPerSecond();
  }

  /**
   * The {@code min}, {@code avg} and {@code max} event time and the {@code watermark}, where known,
   * in ISO 8601.
   */
  public Map<String, String> eventTime() {
    Map<String, String> times = new LinkedHashMap<>();
    progress.eventTime().forEach((key, time) -> times.put(key, time.toString()));
    return Collections.unmodifiableMap(times);
  }

  /** The file, partition or quiet input that keeps the watermark back, if one does. */
  public Optional<String> watermarkHeldBy() {
    return Optional.ofNullable(progress.watermarkHeldBy());
  }

  /** Each stateful step. */
  public StateOperatorProgress[] stateOperators() {
    return progress.stateOperators().stream()
        .map(StateOperatorProgress::new)
        .toArray(StateOperatorProgress[]::new);
  }

  /** Each source. One that waits or is drained shows zero rows. */
  public SourceProgress[] sources() {
    return progress.sources().stream().map(SourceProgress::new).toArray(SourceProgress[]::new);
  }

  /** The sink. */
  public SinkProgress sink() {
    return new SinkProgress(progress.sink());
  }

  /** Each step's rows in and out in this batch, and held after it, inputs first. */
  public List<StepProgress> steps() {
    return Reports.steps(progress.steps());
  }

  /** Each sequence, after this batch. */
  public SequenceProgress[] sequences() {
    return Reports.sequences(progress.sequences());
  }

  /**
   * The exports and carried loop variables, after this batch. As in JSON, a time is text in ISO
   * 8601.
   */
  public Map<String, @Nullable Object> variables() {
    return Reports.variables(progress.variables());
  }

  /** All of it, as one line of JSON. */
  public String json() {
    return Reports.json(progress);
  }

  /** All of it, as indented JSON. */
  public String prettyJson() {
    return Reports.prettyJson(progress);
  }

  @Override
  public String toString() {
    return prettyJson();
  }
}
