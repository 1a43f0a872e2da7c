package dev.segue.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.checkpoint.Damage;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** Where the log's files are, and how to find the newest while another process writes. */
final class LogFolder {
  private static final String LOCK = "lock";
  private static final int LOCK_TRIES = 4;
  private static final Duration LOCK_PAUSE = Duration.ofMillis(15);
  private static final String HEAD = "head";
  private static final String LOG = "log";
  private static final String EPOCHS = "epochs";
  private static final String SUFFIX = ".json";
  private static final int DIGITS = 18;

  /** All that a first start can leave, or find on a fresh volume, before its first entry. */
  private static final Set<String> BEFORE_FIRST_ENTRY = Set.of(LOCK, LOG, EPOCHS, "lost+found");

  /**
   * How often a fault must be seen, with the head standing still, to rule out a race with a writer.
   */
  private static final int LOOKS = 3;

  private final Storage storage;
  private final String folder;

  LogFolder(Storage storage, String folder) {
    this.storage = storage;
    this.folder = folder;
  }

  /**
   * Takes the lock, unless a run holds it. One who only asks {@link #isLocked} holds it for a
   * moment, so this tries a few times.
   */
  Optional<Closeable> tryLock() throws IOException {
    for (int tries = 1; ; tries++) {
      Optional<Closeable> lock = storage.tryLock(StoragePaths.child(folder, LOCK));
      if (lock.isPresent() || tries == LOCK_TRIES) {
        return lock;
      }
      LockSupport.parkNanos(LOCK_PAUSE.toNanos());
    }
  }

  /** Whether a run holds the lock. It makes no file. */
  boolean isLocked() throws IOException {
    if (storage.stat(StoragePaths.child(folder, LOCK)).isEmpty()) {
      return false;
    }
    try (Closeable free = tryLock().orElse(null)) {
      return free == null;
    }
  }

  String entry(long position) {
    return StoragePaths.child(folder, LOG + "/" + fileName(position));
  }

  String epoch(long epoch) {
    return StoragePaths.child(folder, EPOCHS + "/" + fileName(epoch));
  }

  /** The newest entry, or empty if the folder is yet to become a checkpoint. */
  Optional<LogEntry> latest() throws IOException {
    if (storage.stat(folder).filter(found -> !found.isFolder()).isPresent()) {
      throw new SegueException(
          "the checkpoint " + folder + " is a file. Name the checkpoint's folder.");
    }
    long head = readHead();
    for (int look = 1; ; look++) {
      try {
        return latestFrom(head);
      } catch (SegueException e) {
        long headNow = readHead();
        if (headNow != head) {
          head = headNow;
          look = 0;
        } else if (look == LOOKS) {
          throw e;
        }
      }
    }
  }

  /** Records the newest position, so that the loss of that entry is noticed. */
  void writeHead(long position) throws IOException {
    storage.overwrite(
        StoragePaths.child(folder, HEAD), (fileName(position) + "\n").getBytes(UTF_8));
  }

  /** The entries before a position, and the temporary files that killed runs left. */
  List<String> leftovers(long keptFrom) throws IOException {
    List<FileInfo> files = new ArrayList<>(list(LOG));
    files.addAll(storage.list(folder));
    List<String> paths = new ArrayList<>();
    for (FileInfo file : files) {
      long position = positionOf(file.name());
      boolean isOldEntry =
          position >= 0 && position < keptFrom && file.path().equals(entry(position));
      if (isOldEntry || (file.name().startsWith(".") && file.name().endsWith(".tmp"))) {
        paths.add(file.path());
      }
    }
    return paths;
  }

  private Optional<LogEntry> latestFrom(long head) throws IOException {
    List<FileInfo> entries = list(LOG);
    long newest = head;
    for (FileInfo file : entries) {
      newest = Math.max(newest, positionOf(file.name()));
    }
    if (newest < 0) {
      requireUnused(entries);
      return Optional.empty();
    }
    String path = entry(newest);
    try {
      return Optional.of(LogEntry.decode(path, newest, storage.readAll(path)));
    } catch (NoSuchFileException e) {
      throw Damage.missing(path);
    }
  }

  private void requireUnused(List<FileInfo> inLog) throws IOException {
    SortedSet<String> others = new TreeSet<>();
    storage.list(folder).forEach(file -> others.add(file.name()));
    boolean hasBeenRun = others.contains(EPOCHS) && storage.stat(epoch(1)).isPresent();
    others.removeIf(name -> name.startsWith(".") || BEFORE_FIRST_ENTRY.contains(name));
    inLog.stream()
        .filter(file -> !file.name().startsWith("."))
        .forEach(file -> others.add(LOG + "/" + file.name()));
    if (others.isEmpty()) {
      return;
    }
    if (hasBeenRun) {
      throw Damage.missing("every entry of " + StoragePaths.child(folder, LOG));
    }
    String kind =
        others.containsAll(List.of("metadata", "offsets"))
            ? "looks like a checkpoint of Spark's, which Segue cannot resume"
            : "is not empty, and is not a Segue checkpoint";
    throw new SegueException(
            "the folder " + folder + " " + kind + ": it holds `" + others.first() + "`.")
        .withNote("Name the query's checkpoint, or for a new query a new or empty folder.");
  }

  /** The position in the hint, or -1. It is not synced, so a power cut may leave it empty. */
  private long readHead() throws IOException {
    String path = StoragePaths.child(folder, HEAD);
    try {
      return positionOf(new String(storage.readAll(path), UTF_8).strip());
    } catch (NoSuchFileException e) {
      return -1;
    }
  }

  private List<FileInfo> list(String name) throws IOException {
    return storage.list(StoragePaths.child(folder, name));
  }

  private static String fileName(long number) {
    String digits = Long.toString(number);
    return "0".repeat(DIGITS - digits.length()) + digits + SUFFIX;
  }

  private static long positionOf(String name) {
    if (name.length() != DIGITS + SUFFIX.length() || !name.endsWith(SUFFIX)) {
      return -1;
    }
    try {
      return Long.parseLong(name, 0, DIGITS, 10);
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
