package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.api.StreamingQueryListener.QueryProgressEvent;
import dev.segue.api.StreamingQueryListener.QueryStartedEvent;
import dev.segue.api.StreamingQueryListener.QueryTerminatedEvent;
import dev.segue.api.StreamingQueryListener.SeamEvent;
import dev.segue.api.StreamingQueryListener.WarningEvent;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.spi.error.SegueException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Receives the engine's events for one query, keeps its recent progress, and calls the listeners.
 */
final class QueryEvents implements QueryObserver {
  private static final Logger LOG = LoggerFactory.getLogger(QueryEvents.class);
  private static final int KEPT_PROGRESS = 100;

  private final String name;
  private final List<StreamingQueryListener> listeners;
  private final QueryObserver launcher;
  private final Consumer<QueryEvents> onEnd;
  private final Deque<StreamingQueryProgress> recent = new ArrayDeque<>();
  private final List<String> earlyWarnings = new CopyOnWriteArrayList<>();
  private volatile @Nullable QueryStartedEvent start;
  private volatile @Nullable Thread thread;
  private volatile @Nullable StreamingQueryException failure;
  private volatile boolean ended;

  QueryEvents(
      String name,
      List<StreamingQueryListener> listeners,
      QueryObserver launcher,
      Consumer<QueryEvents> onEnd) {
    this.name = name;
    this.listeners = listeners;
    this.launcher = launcher;
    this.onEnd = onEnd;
  }

  @Override
  public void started(RunningQuery query) {
    thread = Thread.currentThread();
    QueryStartedEvent event =
        new QueryStartedEvent(
            UUID.fromString(query.id()), UUID.fromString(query.runId()), name, Instant.now());
    start = event;
    tell(listener -> listener.onQueryStarted(event));
    earlyWarnings.forEach(this::tellWarning);
    launcher.started(query);
  }

  @Override
  public void progressed(Progress progress) {
    StreamingQueryProgress shown = new StreamingQueryProgress(progress);
    synchronized (recent) {
      recent.addLast(shown);
      if (recent.size() > KEPT_PROGRESS) {
        recent.removeFirst();
      }
    }
    tell(listener -> listener.onQueryProgress(new QueryProgressEvent(shown)));
    launcher.progressed(progress);
  }

  @Override
  public void crossed(Seam seam) {
    tell(listener -> listener.onSeam(new SeamEvent(requireNonNull(start), new SeamReport(seam))));
    launcher.crossed(seam);
  }

  @Override
  public void caughtUp(Seam seam) {
    tell(
        listener ->
            listener.onCaughtUp(new SeamEvent(requireNonNull(start), new SeamReport(seam))));
    launcher.caughtUp(seam);
  }

  @Override
  public void warned(String message) {
    if (start == null) {
      earlyWarnings.add(message);
    } else {
      tellWarning(message);
    }
    launcher.warned(message);
  }

  @Override
  public void ended(@Nullable SegueException cause) {
    failure = cause == null ? null : new StreamingQueryException(cause);
    ended = true;
    try {
      tell(
          listener ->
              listener.onQueryTerminated(
                  new QueryTerminatedEvent(
                      requireNonNull(start), cause == null ? null : cause.getMessage())));
      launcher.ended(cause);
    } finally {
      onEnd.accept(this);
    }
  }

  List<StreamingQueryProgress> recentProgress() {
    synchronized (recent) {
      return List.copyOf(recent);
    }
  }

  @Nullable StreamingQueryException failure() {
    return failure;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isOwnThread() {
    return Thread.currentThread().equals(thread);
  }

  boolean isThreadAlive() {
    Thread own = thread;
    return own != null && own.isAlive();
  }

  private void tellWarning(String message) {
    tell(listener -> listener.onWarning(new WarningEvent(requireNonNull(start), message)));
  }

  private void tell(Consumer<StreamingQueryListener> call) {
    for (StreamingQueryListener listener : listeners) {
      try {
        call.accept(listener);
      } catch (RuntimeException e) {
        LOG.warn("A listener of the query {} threw", name, e);
      }
    }
  }
}
