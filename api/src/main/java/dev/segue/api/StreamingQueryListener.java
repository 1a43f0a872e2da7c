package dev.segue.api;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Receives the events of a session's queries. Each query calls it in order on its own thread, so a
 * slow listener slows the query. What it throws is logged.
 */
public abstract class StreamingQueryListener {
  /** Makes a listener that ignores whatever it does not override. */
  protected StreamingQueryListener() {}

  /** Called before a run's first batch. */
  public void onQueryStarted(QueryStartedEvent event) {}

  /** Called after each batch is committed and written. */
  public void onQueryProgress(QueryProgressEvent event) {}

  /** Called when a sequence has moved to its next child. */
  public void onSeam(SeamEvent event) {}

  /**
   * Called when a sequence's final child has first caught up, with the rows dropped since the seam.
   */
  public void onCaughtUp(SeamEvent event) {}

  /** Called for what does not stop the query, such as a retry or a gap. */
  public void onWarning(WarningEvent event) {}

  /** Called last. */
  public void onQueryTerminated(QueryTerminatedEvent event) {}

  /** Something that happened to a query. */
  public abstract static sealed class Event {
    private final UUID id;
    private final UUID runId;
    private final String name;

    private Event(UUID id, UUID runId, String name) {
      this.id = id;
      this.runId = runId;
      this.name = name;
    }

    private Event(Event earlier) {
      this(earlier.id, earlier.runId, earlier.name);
    }

    /** The checkpoint's id, which is the same in every run. */
    public final UUID id() {
      return id;
    }

    /** The run's id. */
    public final UUID runId() {
      return runId;
    }

    /** The query's name. */
    public final String name() {
      return name;
    }
  }

  /** A run started. */
  public static final class QueryStartedEvent extends Event {
    private final Instant time;

    QueryStartedEvent(UUID id, UUID runId, String name, Instant time) {
      super(id, runId, name);
      this.time = time;
    }

    /** When, in ISO 8601. */
    public String timestamp() {
      return time.toString();
    }
  }

  /** A batch was committed. */
  public static final class QueryProgressEvent extends Event {
    private final StreamingQueryProgress progress;

    QueryProgressEvent(StreamingQueryProgress progress) {
      super(progress.id(), progress.runId(), progress.name());
      this.progress = progress;
    }

    /** What the batch did. */
    public StreamingQueryProgress progress() {
      return progress;
    }
  }

  /** A sequence moved on, or caught up after that. */
  public static final class SeamEvent extends Event {
    private final SeamReport seam;

    SeamEvent(Event start, SeamReport seam) {
      super(start);
      this.seam = seam;
    }

    /** The report on the move. */
    public SeamReport seam() {
      return seam;
    }
  }

  /** Something went wrong, and the query goes on. */
  public static final class WarningEvent extends Event {
    private final String message;

    WarningEvent(Event start, String message) {
      super(start);
      this.message = message;
    }

    /** What went wrong. */
    public String message() {
      return message;
    }
  }

  /** A run ended. */
  public static final class QueryTerminatedEvent extends Event {
    private final @Nullable String failure;

    QueryTerminatedEvent(Event start, @Nullable String failure) {
      super(start);
      this.failure = failure;
    }

    /** The message of its failure, if it failed. */
    public Optional<String> exception() {
      return Optional.ofNullable(failure);
    }
  }
}
