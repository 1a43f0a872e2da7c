package dev.segue.checkpoint.state;

import dev.segue.checkpoint.DaemonThreads;
import dev.segue.checkpoint.Damage;
import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages the state files on the coordinator's thread. It turns tasks' changelogs into state
 * versions, and merges committed files into snapshots in the background. A snapshot takes effect
 * only once a commit lists it.
 */
public final class StateFiles implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(StateFiles.class);

  /** How much of a version {@link #verify} reads. The rest is checked as it is loaded. */
  private static final long VERIFIED_BYTES = 16 << 20;

  private final Storage storage;
  private final HeapBudget budget;
  private final long epoch;
  private final Executor background;
  private final Map<String, StepFiles> stepsByFolder = new HashMap<>();
  private final List<CompletableFuture<Void>> running = new ArrayList<>();

  /** Merges and deletes on threads of their own, which end with their work. */
  public StateFiles(Storage storage, long epoch) {
    this(storage, epoch, DaemonThreads.named("segue-state-files"));
  }

  /**
   * Merges and deletes on an executor. {@code Runnable::run} makes the order of storage calls
   * repeatable.
   */
  public StateFiles(Storage storage, long epoch, Executor background) {
    this(storage, HeapBudget.ofProcess(), epoch, background);
  }

  StateFiles(Storage storage, HeapBudget budget, long epoch, Executor background) {
    this.storage = storage;
    this.budget = budget;
    this.epoch = epoch;
    this.background = background;
  }

  /**
   * Checks that a version's files are there and whole, without writing. A failure names the file.
   */
  public static void verify(Storage storage, String folder, StateVersion version)
      throws IOException {
    requireListed(storage.list(folder), folder, version);
    long budget = VERIFIED_BYTES;
    for (StateFile file : version.files()) {
      if (file.bytes() <= budget) {
        budget -= file.bytes();
        try (StateFileReader reader = StateFileReader.open(storage, folder, file)) {
          for (int group = file.firstGroup(); group < file.endGroup(); group++) {
            reader.read(group, (bytes, keyStart, keyLength, valueLength, expiry) -> {});
          }
        }
      }
    }
  }

  /**
   * After a takeover, checks that a version's files are there, and deletes the others that earlier
   * runs left.
   */
  public void clean(String folder, StateVersion version) throws IOException {
    List<FileInfo> found = storage.list(folder);
    requireListed(found, folder, version);
    Set<String> listed = new HashSet<>();
    version.files().forEach(file -> listed.add(file.name()));
    for (FileInfo file : found) {
      if (!listed.contains(file.name()) && StateFormat.isFromBefore(file.name(), epoch)) {
        storage.delete(file.path());
      }
    }
  }

  /**
   * The version to commit after a batch. It waits for a merge if the list of files has grown too
   * long.
   *
   * @param from the last committed version
   * @param results one for each task; together they cover every key group
   */
  public StateVersion next(
      String folder,
      StateVersion from,
      String nextId,
      long evictThrough,
      List<StateUpdate.Result> results)
      throws IOException {
    List<StateFile> changelogs = new ArrayList<>();
    long rows = 0;
    long updated = 0;
    for (StateUpdate.Result result : results) {
      rows += result.rows();
      updated += result.updated();
      if (result.changelog() != null) {
        changelogs.add(result.changelog());
      }
    }
    step(folder).countOutdated(from.rows() + updated - rows);
    long evictedThrough = Math.max(evictThrough, from.evictedThrough());
    return new StateVersion(
        nextId, step(folder).next(from.files(), changelogs, evictedThrough), evictedThrough, rows);
  }

  /**
   * Once a version is known to be committed, deletes the files that it dropped, and starts a merge
   * if one is due.
   */
  public void committed(String folder, StateVersion version) {
    StepFiles step = step(folder);
    List<StateFile> needless = step.release(version);
    if (!needless.isEmpty()) {
      start(() -> delete(folder, needless));
    }
    step.planMerge(version).ifPresent(this::start);
  }

  /**
   * Stops the merges and waits for them. The next run deletes any snapshot that was not committed.
   */
  @Override
  public void close() {
    stepsByFolder.values().forEach(StepFiles::cancelMerges);
    running.forEach(CompletableFuture::join);
    running.clear();
  }

  private StepFiles step(String folder) {
    return stepsByFolder.computeIfAbsent(
        folder, unused -> new StepFiles(storage, budget, folder, epoch));
  }

  private void start(Runnable work) {
    running.removeIf(CompletableFuture::isDone);
    running.add(CompletableFuture.runAsync(work, background));
  }

  private void delete(String folder, List<StateFile> files) {
    try {
      for (StateFile file : files) {
        storage.delete(StoragePaths.child(folder, file.name()));
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "Could not delete old state files in {}; the next start will: {}", folder, e.toString());
    }
  }

  private static void requireListed(List<FileInfo> found, String folder, StateVersion version) {
    Map<String, Long> lengths = new HashMap<>();
    found.forEach(file -> lengths.put(file.name(), file.length()));
    for (StateFile file : version.files()) {
      String path = StoragePaths.child(folder, file.name());
      Long length = lengths.get(file.name());
      if (length == null) {
        throw Damage.missing(path);
      }
      StateFileReader.requireLength(path, length, file);
    }
  }
}
