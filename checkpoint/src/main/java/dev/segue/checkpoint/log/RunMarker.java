package dev.segue.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.checkpoint.DaemonThreads;
import dev.segue.job.run.LastError;
import dev.segue.job.run.QueryStatus;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells other processes that a run is alive, and what last went wrong. On a local disk the log's
 * lock shows the first, and elsewhere a heartbeat. The file is a hint, so a failure to write it
 * changes nothing.
 */
public final class RunMarker {
  private static final Logger LOG = LoggerFactory.getLogger(RunMarker.class);
  private static final String FILE = "run.json";
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);
  private static final Duration SILENCE_OF_THE_DEAD = Duration.ofMinutes(1);
  private static final int LONGEST_MESSAGE = 2000;

  private final Storage storage;
  private final String folder;
  private final Clock clock;
  private final CountDownLatch ended = new CountDownLatch(1);
  private CompletableFuture<Void> heartbeat = CompletableFuture.completedFuture(null);
  private volatile @Nullable LastError lastError;

  record Note(@Nullable Instant aliveAt, @Nullable LastError lastError) {}

  private RunMarker(Storage storage, String folder, Clock clock) {
    this.storage = storage;
    this.folder = folder;
    this.clock = clock;
  }

  /** Marks a checkpoint that this run has just taken over. */
  public static RunMarker start(Storage storage, String folder, Clock clock) {
    RunMarker marker = new RunMarker(storage, folder, clock);
    marker.lastError = read(storage, folder).lastError();
    if (StoragePaths.isRemote(folder)) {
      marker.write();
      marker.heartbeat =
          CompletableFuture.runAsync(marker::beat, DaemonThreads.named("segue-heartbeat"));
    }
    return marker;
  }

  /** A checkpoint's status, with what its marker tells. */
  public static QueryStatus complete(
      QueryStatus status, Storage storage, String folder, Instant now) {
    Note note = read(storage, folder);
    Boolean alive =
        StoragePaths.isRemote(folder)
            ? Boolean.valueOf(
                note.aliveAt() != null && note.aliveAt().plus(SILENCE_OF_THE_DEAD).isAfter(now))
            : isLocked(storage, folder);
    return status.withRun(alive, note.lastError());
  }

  public @Nullable LastError lastError() {
    return lastError;
  }

  /** Notes a failure or an outage. The message holds no secret. */
  public void failed(String message) {
    lastError =
        new LastError(
            clock.instant(), message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
    write();
  }

  /** Notes that the run has ended. */
  public void end() {
    abandon();
    if (StoragePaths.isRemote(folder)) {
      write();
    }
  }

  /** Leaves the file to a newer run. */
  public void abandon() {
    ended.countDown();
    heartbeat.join();
  }

  private void beat() {
    try {
      while (!ended.await(HEARTBEAT.toSeconds(), TimeUnit.SECONDS)) {
        write();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void write() {
    Note note =
        new Note(
            ended.getCount() > 0 && StoragePaths.isRemote(folder) ? clock.instant() : null,
            lastError);
    try {
      storage.overwrite(
          StoragePaths.child(folder, FILE),
          (NodeJson.pretty(NodeWriter.write(note)) + "\n").getBytes(UTF_8));
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not write {} in {}", FILE, folder, e);
    }
  }

  private static Note read(Storage storage, String folder) {
    String path = StoragePaths.child(folder, FILE);
    try {
      if (storage.stat(path).isPresent()) {
        return NodeReader.read(
            NodeJson.parse(new String(storage.readAll(path), UTF_8)), Note.class);
      }
    } catch (IOException | SegueException e) {
      LOG.debug("Could not read {}", path, e);
    }
    return new Note(null, null);
  }

  /** Null for a user who may not take the lock. */
  private static @Nullable Boolean isLocked(Storage storage, String folder) {
    try {
      return new LogFolder(storage, folder).isLocked();
    } catch (IOException e) {
      LOG.debug("Could not try the lock of {}", folder, e);
      return null;
    }
  }
}
