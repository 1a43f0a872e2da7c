package dev.segue.api;

import dev.segue.job.run.LastError;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.option.Property;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a query is doing, and where it stands as of its last commit. */
public final class StreamingQueryStatus {
  private final RunningQuery.Activity activity;
  private final QueryStatus status;
  private final boolean isRetrying;

  StreamingQueryStatus(RunningQuery.Activity activity, QueryStatus status, boolean isRetrying) {
    this.isRetrying = isRetrying;
    this.activity = activity;
    this.status = status;
  }

  /** What it is doing, for people. */
  public String message() {
    return activity.message();
  }

  /** Whether data is known to be waiting. */
  public boolean isDataAvailable() {
    return activity.isDataAvailable();
  }

  /** Whether a batch is under way. */
  public boolean isTriggerActive() {
    return activity.isTriggerActive();
  }

  /** The last committed batch, or -1. */
  public long batchId() {
    return status.batchId();
  }

  /** The watermark, once there is one. */
  public Optional<Instant> watermark() {
    return Optional.ofNullable(status.watermark());
  }

  /** The keys that its stateful steps hold. */
  public long stateRows() {
    return status.stateRows();
  }

  /** The exports and carried loop variables. As in JSON, a time is text in ISO 8601. */
  public Map<String, @Nullable Object> variables() {
    return Reports.variables(status.variables());
  }

  /** Each step's rows in, out and held, over all runs, inputs first. */
  public List<StepProgress> steps() {
    return Reports.steps(status.steps());
  }

  /** Whether a run is known to hold the checkpoint. */
  public boolean isAlive() {
    return Boolean.TRUE.equals(status.alive());
  }

  /** Whether it is retrying a broker or store. Only a query's own status can tell. */
  public boolean isRetrying() {
    return isRetrying;
  }

  /** The latest failure or outage of any run. */
  public Optional<String> lastError() {
    return Optional.ofNullable(status.lastError()).map(LastError::message);
  }

  /** Each sequence. */
  public SequenceProgress[] sequences() {
    return Reports.sequences(status.sequences());
  }

  /** The seams that it has crossed, in all runs. */
  public List<SeamReport> seams() {
    return status.seams().stream().map(SeamReport::new).toList();
  }

  /** The data that was gone, and was passed over under {@code onGap: warn}. */
  public List<String> gaps() {
    return List.copyOf(status.gaps());
  }

  /** All of it, as one line of JSON. */
  public String json() {
    return Reports.json(new Whole(activity, status));
  }

  /** All of it, as indented JSON. */
  public String prettyJson() {
    return Reports.prettyJson(new Whole(activity, status));
  }

  @Override
  public String toString() {
    return prettyJson();
  }

  private record Whole(
      @Property(value = "What it is doing.", shape = Property.Shape.INLINE)
          RunningQuery.Activity activity,
      @Property(value = "Where it stands.", shape = Property.Shape.INLINE) QueryStatus status) {}
}
