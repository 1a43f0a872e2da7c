package dev.segue.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query's log, for one thread. Each entry holds the engine's whole state, so recovery reads one
 * file.
 *
 * <p>Two things keep two runs apart, even on a store without locks. Only one of them can create the
 * entry at a position. And a run announces itself with an epoch file, which the run before it looks
 * for after each entry; that catches a run that slept until its position had been pruned.
 */
public final class CheckpointLog implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointLog.class);
  private static final int KEPT_ENTRIES = 8;

  private final Storage storage;
  private final String folder;
  private final LogFolder files;
  private final String runToken =
      HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  private final Executor background;
  private CompletableFuture<Void> pruning = CompletableFuture.completedFuture(null);
  private @Nullable Closeable lock;
  private @Nullable LogEntry latest;
  private long epoch;

  /** The oldest entry that is left. It belongs to the pruning, while that is under way. */
  private long keptFrom;

  private CheckpointLog(Storage storage, String folder, Executor background) {
    this.background = background;
    this.storage = storage;
    this.folder = folder;
    files = new LogFolder(storage, folder);
  }

  /** Reads the latest state, even while a query runs. Empty if there is no checkpoint. */
  public static Optional<Node> peek(Storage storage, String folder) throws IOException {
    return new LogFolder(storage, folder).latest().map(LogEntry::state);
  }

  /** Reads and locks a checkpoint. If there is none yet, it writes nothing. */
  public static CheckpointLog open(Storage storage, String folder) throws IOException {
    return open(storage, folder, Runnable::run);
  }

  /**
   * The same, for a log that deletes its old entries on an executor, so that no commit waits for
   * that.
   */
  public static CheckpointLog open(Storage storage, String folder, Executor background)
      throws IOException {
    CheckpointLog log = new CheckpointLog(storage, folder, background);
    log.latest = log.files.latest().orElse(null);
    if (log.latest != null) {
      log.lock();
    }
    return log;
  }

  /** The state last read or written. Until {@link #takeOver}, another run may move past it. */
  public Optional<Node> latest() {
    return Optional.ofNullable(latest).map(LogEntry::state);
  }

  /**
   * Fences every earlier run, and makes the latest state durable as this run's first entry. A run
   * that recovers from an outage may call it again, unless it has been fenced itself.
   *
   * @param initial the state of a checkpoint that has none
   * @return the state to resume from, which may be newer than {@link #latest} was
   */
  public Node takeOver(Node initial) throws IOException {
    pruning.join();
    lock();
    claimEpoch();
    LogEntry first;
    do {
      LogEntry found = files.latest().orElse(new LogEntry(-1, 0, initial));
      if (found.epoch() > epoch) {
        throw new FencedException(folder);
      }
      first = found.copyFor(epoch);
    } while (!create(first));
    keptFrom = Math.max(0, first.position() + 1 - KEPT_ENTRIES);
    // List the files before checking the epoch, so that none of them can belong to a newer run.
    List<String> leftovers = files.leftovers(keptFrom);
    confirm(first);
    for (String path : leftovers) {
      storage.delete(path);
    }
    return first.state();
  }

  /** This run's number, from 1, once it has taken over. */
  public long epoch() {
    return epoch;
  }

  /**
   * Makes a state the latest. Once this returns, its output may be published.
   *
   * @throws FencedException if another run has taken over
   * @throws IOException if the outcome is unknown; appending again is safe
   */
  public void append(Node state) throws IOException {
    if (latest == null || latest.epoch() != epoch) {
      throw new IllegalStateException("the log has not been taken over");
    }
    LogEntry next = new LogEntry(latest.position() + 1, epoch, state);
    while (!create(next)) {
      // The position is taken. Unless another run wrote it, it holds an earlier append of ours that
      // seemed to fail.
      verifyHeld();
      next = new LogEntry(next.position() + 1, epoch, state);
    }
    confirm(next);
  }

  /** Throws a {@link FencedException} if another run has begun to take over. */
  public void verifyHeld() throws IOException {
    while (storage.stat(files.epoch(epoch + 1)).isPresent()) {
      if (!Arrays.equals(storage.readAll(files.epoch(epoch + 1)), claim(epoch + 1))) {
        throw new FencedException(folder);
      }
      // This epoch is an earlier claim of ours that seemed to fail, so try the next.
      epoch++;
    }
  }

  @Override
  public void close() throws IOException {
    try (Closeable held = lock) {
      lock = null;
      pruning.join();
    }
  }

  private void lock() throws IOException {
    if (lock == null) {
      lock =
          files
              .tryLock()
              .orElseThrow(
                  () ->
                      new SegueException("the checkpoint " + folder + " is in use by another run.")
                          .withNote("Stop that run, or give this one a `checkpoint` of its own."));
    }
  }

  private void claimEpoch() throws IOException {
    long last = Math.max(epoch, latest == null ? 0 : latest.epoch());
    while (!storage.createExclusive(files.epoch(last + 1), claim(last + 1))) {
      if (epoch > 0) {
        verifyHeld();
      }
      last++;
    }
    epoch = last + 1;
  }

  private byte[] claim(long claimed) {
    return ("{\"epoch\": " + claimed + ", \"run\": \"" + runToken + "\"}\n").getBytes(UTF_8);
  }

  private boolean create(LogEntry entry) throws IOException {
    return storage.createExclusive(files.entry(entry.position()), entry.encode());
  }

  private void confirm(LogEntry entry) throws IOException {
    verifyHeld();
    latest = entry;
    try {
      files.writeHead(entry.position());
    } catch (IOException e) {
      LOG.debug("Could not write the head of {}; the next entry tries again", folder, e);
    }
    long firstKept = entry.position() + 1 - KEPT_ENTRIES;
    pruning.join();
    if (keptFrom < firstKept) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      background.execute(() -> prune(firstKept, done));
      pruning = done;
    }
  }

  private void prune(long firstKept, CompletableFuture<Void> done) {
    try {
      for (; keptFrom < firstKept; keptFrom++) {
        storage.delete(files.entry(keptFrom));
      }
    } catch (IOException e) {
      LOG.debug("Could not prune the log of {}; the next entry tries again", folder, e);
    } finally {
      done.complete(null);
    }
  }
}
