package dev.segue.cli;

import dev.segue.cli.page.StatusServer;
import dev.segue.cli.terminal.RunReporter;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.cli.watch.Observers;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Tracks this process's queries, attaches their observers, and stops them together. */
final class Queries implements AutoCloseable {
  /** How long an application has to end by itself, once a signal has stopped its queries. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Terminal terminal;
  private final long maxBatches;
  private final CopyOnWriteArrayList<RunningQuery> started = new CopyOnWriteArrayList<>();
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final @Nullable ProgressFile progress;
  private final @Nullable StatusServer server;

  Queries(Terminal terminal, Arguments arguments, long maxBatches) {
    String file = arguments.value(Flag.PROGRESS);
    String address = arguments.value(Flag.UI);
    this.terminal = terminal;
    this.maxBatches = maxBatches;
    this.server = address == null ? null : StatusServer.start(address);
    this.progress = file == null ? null : ProgressFile.open(arguments.file(file), terminal);
    if (server != null) {
      terminal.report("page", "Status page: " + server.url(), Map.of("url", server.url()));
    }
  }

  /** The observer for one more query. */
  QueryObserver observer() {
    QueryWatch watch = new QueryWatch(InstantSource.system());
    RunReporter reporter =
        new RunReporter(
            terminal, watch, () -> stopping.get() || watch.totals().batches() >= maxBatches);
    List<QueryObserver> observers = new ArrayList<>(List.of(watch, reporter));
    if (progress != null) {
      observers.add(progress);
    }
    if (server != null) {
      observers.add(server.observer(watch));
    }
    observers.add(
        new QueryObserver() {
          @Override
          public void started(RunningQuery query) {
            add(query);
          }
        });
    return new Observers(observers);
  }

  /**
   * Asks every query to stop after its batch. With none running, or at a second signal, ends the
   * process.
   */
  void stop() {
    if (stopping.getAndSet(true)) {
      Runtime.getRuntime().halt(ExitStatus.INTERRUPTED);
    } else if (started.isEmpty()) {
      System.exit(ExitStatus.DONE);
    }
    terminal.report(
        "stopping", "Stopping after the batch under way. A second Ctrl-C stops at once.", Map.of());
    started.forEach(RunningQuery::requestStop);
  }

  /** Stops the queries of an application, which may be waiting for something else altogether. */
  void stopAndExit() {
    stop();
    try {
      awaitEnd();
      Thread.sleep(GRACE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    System.exit(ExitStatus.of(failure()));
  }

  /** Counts a query in, unless it is there already. */
  void add(RunningQuery query) {
    started.addIfAbsent(query);
    if (stopping.get()) {
      query.requestStop();
    }
  }

  void awaitEnd() throws InterruptedException {
    // An application may start more queries meanwhile, which an iterator would not see.
    for (int i = 0; i < started.size(); i++) {
      boolean hasEnded = false;
      while (!hasEnded) {
        hasEnded = started.get(i).awaitEnd(Duration.ofDays(1));
      }
    }
  }

  /** The latest query's failure, among those that have failed. */
  Optional<SegueException> failure() {
    Optional<SegueException> failure = Optional.empty();
    for (RunningQuery query : started) {
      failure = query.failure().isPresent() ? query.failure() : failure;
    }
    return failure;
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    if (progress != null) {
      progress.close();
    }
  }
}
