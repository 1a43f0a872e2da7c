package dev.segue.api;

import dev.segue.job.Job;
import dev.segue.job.run.Engine;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.spi.error.SegueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session's queries and listeners. */
public final class StreamingQueryManager {
  private final Engine engine;
  private final RuntimeConfig conf;
  private final Supplier<QueryObserver> launchObservers;
  private final List<StreamingQueryListener> listeners = new CopyOnWriteArrayList<>();

  /** The queries that may still have a thread. Guarded by this, as are the fields below. */
  private final List<StreamingQuery> queries = new ArrayList<>();

  private final Set<String> names = new HashSet<>();
  private @Nullable QueryEvents terminated;
  private boolean closed;

  StreamingQueryManager(
      Engine engine, RuntimeConfig conf, Supplier<QueryObserver> launchObservers) {
    this.conf = conf;
    this.engine = engine;
    this.launchObservers = launchObservers;
  }

  /** The queries that are running. */
  public synchronized StreamingQuery[] active() {
    return queries.stream().filter(StreamingQuery::isActive).toArray(StreamingQuery[]::new);
  }

  /** The running query with an id, or null. */
  public @Nullable StreamingQuery get(UUID id) {
    return get(id.toString());
  }

  /** The running query with an id, or null. */
  public @Nullable StreamingQuery get(String id) {
    return Arrays.stream(active())
        .filter(query -> query.id().toString().equals(id))
        .findFirst()
        .orElse(null);
  }

  /** Adds a listener to all queries, running or not yet started. */
  public void addListener(StreamingQueryListener listener) {
    listeners.add(listener);
  }

  /** Removes a listener. */
  public void removeListener(StreamingQueryListener listener) {
    listeners.remove(listener);
  }

  /**
   * Waits until any query has ended since {@link #resetTerminated}, and throws a {@link
   * StreamingQueryException} if it failed.
   */
  public void awaitAnyTermination() {
    awaitAnyTermination(Long.MAX_VALUE);
  }

  /** As {@link #awaitAnyTermination()}, but false if the time runs out first. */
  public synchronized boolean awaitAnyTermination(long timeoutMillis) {
    long start = System.nanoTime();
    while (terminated == null) {
      long left = TimeUnit.MILLISECONDS.toNanos(timeoutMillis) - (System.nanoTime() - start);
      if (left <= 0) {
        return false;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        throw StreamingQueryException.interrupted(e);
      }
    }
    StreamingQueryException failure = terminated.failure();
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  /** Forgets the queries that have ended, so that {@link #awaitAnyTermination()} waits again. */
  public synchronized void resetTerminated() {
    terminated = null;
  }

  StreamingQuery start(Job job, boolean named, RunOptions options, TestHooks hooks) {
    String reserved = named ? job.name() : null;
    reserve(reserved);
    QueryEvents events =
        new QueryEvents(
            job.name(), listeners, launchObservers.get(), ended -> ended(reserved, ended));
    StreamingQuery query;
    try {
      query =
          new StreamingQuery(
              job.name(), engine.withHooks(hooks).start(job, options, events), events, conf);
    } catch (RuntimeException e) {
      release(reserved);
      throw e;
    }
    if (!admit(query)) {
      query.close();
    }
    return query;
  }

  void close() {
    List<StreamingQuery> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(queries);
    }
    all.forEach(query -> query.running().requestStop());
    all.forEach(StreamingQuery::close);
  }

  private synchronized void reserve(@Nullable String name) {
    if (closed) {
      throw new SegueException("the session is closed, so no query can start");
    }
    if (name != null && !names.add(name)) {
      throw new SegueException(
          "a query named `"
              + name
              + "` is active already. Stop it, or choose another `queryName`.");
    }
  }

  private synchronized void release(@Nullable String name) {
    names.remove(name);
  }

  /** False if the session was closed while the query started. */
  private synchronized boolean admit(StreamingQuery query) {
    queries.removeIf(StreamingQuery::isGone);
    queries.add(query);
    return !closed;
  }

  private synchronized void ended(@Nullable String name, QueryEvents query) {
    release(name);
    if (terminated == null || query.failure() != null) {
      terminated = query;
    }
    notifyAll();
  }
}
