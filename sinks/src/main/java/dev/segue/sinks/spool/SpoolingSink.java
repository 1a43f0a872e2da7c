package dev.segue.sinks.spool;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sink whose tasks stage files. A committed batch is shown at once, or under {@code publishEvery}
 * waits in a {@link Spool}.
 */
public abstract class SpoolingSink implements Sink {
  /** Batches that follow each other at once would give readers many tiny files and commits. */
  private static final Duration LEAST_INTERVAL = Duration.ofSeconds(10);

  /** Rows that wait are merged, so small batches cost only a file out of sight. */
  private static final Duration LEAST_SPOOLING_INTERVAL = Duration.ofSeconds(1);

  private final Duration publishEvery;
  private @Nullable Staged run;

  /** A commit that fails half way leaves committed files in staging, for the next start to move. */
  private boolean isCommitting;

  /** What one run does with the files that its tasks stage. */
  public interface Staged {
    SinkWriter.Factory writers();

    Spool spool();

    Spool.Destination destination();

    /** A staged file's path if it is for the spool, or else null. */
    @Nullable String spoolPath(String name);

    /** Shows a batch that does not wait. */
    void show(Commit batch) throws IOException;

    void discardUncommitted() throws IOException;
  }

  /** With an interval of zero, no rows wait. */
  protected SpoolingSink(Duration publishEvery) {
    this.publishEvery = publishEvery;
  }

  /** Gets ready for a run's batches. */
  protected abstract Staged open(Run started) throws IOException;

  protected final Duration publishEvery() {
    return publishEvery;
  }

  @Override
  public final Duration preferredInterval() {
    return publishEvery.isZero()
        ? LEAST_INTERVAL
        : Collections.min(List.of(publishEvery, LEAST_SPOOLING_INTERVAL));
  }

  @Override
  public final boolean start(Run started) throws IOException {
    Staged opened = open(started);
    // An earlier run may have left rows waiting, whether or not this one has `publishEvery`.
    opened.spool().recover(started.lastCommitted(), opened.destination());
    run = opened;
    return false;
  }

  @Override
  public final Optional<SinkWriter.Factory> writers() {
    return Optional.ofNullable(run).map(Staged::writers);
  }

  /** A batch in doubt was staged by an earlier run, so its names tell whether it waits. */
  @Override
  public final void commit(Commit batch) throws IOException {
    Staged staged = requireNonNull(run, "the sink has not started");
    isCommitting = true;
    List<String> waiting =
        batch.staged().stream().flatMap(name -> Stream.ofNullable(staged.spoolPath(name))).toList();
    if (waiting.isEmpty()) {
      // Rows that still wait came first.
      publish();
      staged.show(batch);
    } else {
      staged.spool().add(batch.batchId(), waiting);
    }
    isCommitting = false;
  }

  @Override
  public final boolean publishesLater() {
    return !publishEvery.isZero();
  }

  @Override
  public final Optional<Instant> publishesAt() {
    return Optional.ofNullable(run).flatMap(staged -> staged.spool().dueAt());
  }

  @Override
  public final void publish() throws IOException {
    if (run != null && publishesAt().isPresent()) {
      run.spool().publish(run.destination());
    }
  }

  @Override
  public final void discardUncommitted() throws IOException {
    if (run != null && !isCommitting) {
      run.discardUncommitted();
    }
  }
}
