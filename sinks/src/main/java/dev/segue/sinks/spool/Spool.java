package dev.segue.sinks.spool;

import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One query's committed rows, which wait in a folder until they are merged and published.
 *
 * <pre>
 * rows/BATCH_N               a committed file of {@link SpoolWriter}
 * merged/NUMBER_NAME.staged  written for the publication with that number
 * log/NUMBER                 decides that publication
 * </pre>
 *
 * <p>Any run may finish the last publication, and a file is deleted only when a finished one has
 * made it useless. So each step may be repeated after a crash, or taken late by a run that has been
 * replaced.
 */
public final class Spool {
  /** How tasks turn the rows into files. */
  public interface Encoding extends Serializable {
    /** For one attempt of a task. The files' names sort by batch, task and index. */
    Merger.Format formatFor(long lastBatch, int task);

    /** What stands before a task's merger. It gets the partitions in the order of their names. */
    default SpoolReader.Receiver before(SpoolReader.Receiver merger) {
      return merger;
    }

    /** Whether one task must get all rows, if some are of a partition. */
    default boolean needsOneTask(String partition) {
      return false;
    }
  }

  /** What the rows become. */
  public interface Destination {
    Encoding encoding();

    /** Takes what the writer of a merged file has counted. */
    default void count(Map<String, Long> metrics) {}

    /**
     * Shows a publication's files, which it must move from where they are. It may be called again
     * for the same publication, also by two runs at once.
     */
    void show(Publication publication, Function<Publication.MergedFile, String> paths)
        throws IOException;
  }

  private final SinkContext context;
  private final Storage storage;
  private final Clock clock;
  private final Duration interval;
  private final SpoolLimits limits;
  private final String rowsFolder;
  private final String mergedFolder;
  private final PublicationLog log;

  /** The last batch that this run knows to be whole here. A newer run may be adding later ones. */
  private long lastWholeBatch = -1;

  private long finishedNumber;
  private int waitingFiles;
  private @Nullable Instant waitingSince;

  /** Touches nothing yet. Rows are due an interval after the first of them was added. */
  public Spool(SinkContext context, String folder, Duration interval, SpoolLimits limits) {
    this.context = context;
    this.interval = interval;
    this.limits = limits;
    storage = context.storage();
    clock = context.clock();
    rowsFolder = StoragePaths.child(folder, "rows");
    mergedFolder = StoragePaths.child(folder, "merged");
    log = new PublicationLog(storage, StoragePaths.child(folder, "log"));
  }

  /** The last batch that waits here or was published from here, or -1. It writes nothing. */
  public long lastBatch() throws IOException {
    long waiting = storage.list(rowsFolder).stream().mapToLong(Spool::numberOf).max().orElse(-1);
    return Math.max(waiting, log.last().lastBatch());
  }

  /**
   * Finishes what an earlier run was publishing, and takes over the rows that it left waiting.
   *
   * @param lastCommitted the last batch that need not be added again
   */
  void recover(long lastCommitted, Destination destination) throws IOException {
    lastWholeBatch = lastCommitted;
    List<FileInfo> waiting = filesAfter(finishLast(destination), Long.MAX_VALUE);
    waitingFiles = waiting.size();
    waitingSince =
        waiting.stream()
            .map(file -> Instant.ofEpochMilli(Math.min(file.modifiedMillis(), clock.millis())))
            .min(Comparator.naturalOrder())
            .orElse(null);
  }

  /**
   * Moves a committed batch's spool files in, given their paths in read order. It may be repeated.
   */
  public void add(long batchId, List<String> staged) throws IOException {
    if (waitingSince == null) {
      waitingSince = clock.instant();
    }
    for (int index = 0; index < staged.size(); index++) {
      String name = String.format(Locale.ROOT, "%018d_%09d", batchId, index);
      Moves.once(storage, staged.get(index), StoragePaths.child(rowsFolder, name));
    }
    waitingFiles += staged.size();
    lastWholeBatch = batchId;
  }

  /** When the rows that wait are due; empty if none do. */
  Optional<Instant> dueAt() {
    return Optional.ofNullable(waitingSince)
        .map(since -> waitingFiles >= limits.waitingFiles() ? since : since.plus(interval));
  }

  /** Merges and shows all rows that wait. */
  public void publish(Destination destination) throws IOException {
    while (true) {
      Publication last = finishLast(destination);
      List<FileInfo> waiting = filesAfter(last, lastWholeBatch);
      if (waiting.isEmpty()) {
        break;
      }
      try {
        log.propose(merge(last.number() + 1, waiting, destination));
      } catch (NoSuchFileException e) {
        // Another run that published first has deleted files under this one.
        if (log.last().number() == last.number()) {
          throw e;
        }
      }
    }
    waitingFiles = 0;
    waitingSince = null;
  }

  private Publication merge(long number, List<FileInfo> waiting, Destination destination)
      throws IOException {
    long lastBatch = numberOf(waiting.get(waiting.size() - 1));
    SinkTasks runner = context.tasks();
    Encoding encoding = destination.encoding();
    List<MergeTask> tasks = new ArrayList<>();
    for (Share share :
        new SharePlanner(new SpoolReader(storage, limits), limits, encoding)
            .divide(waiting, runner.parallelism())) {
      tasks.add(new MergeTask(share, tasks.size(), lastBatch, encoding, mergedFor(number), limits));
    }
    List<Publication.MergedFile> files = new ArrayList<>();
    for (MergeTask.Result merged : runner.run(tasks)) {
      files.addAll(merged.files());
      merged.metrics().forEach(destination::count);
    }
    return new Publication(number, lastBatch, files);
  }

  private Publication finishLast(Destination destination) throws IOException {
    Publication last = log.last();
    if (last.number() == 0) {
      return last;
    }
    if (last.number() != finishedNumber) {
      destination.show(last, file -> mergedFor(last.number()).pathOf(file.name()));
      finishedNumber = last.number();
    }
    deleteThrough(rowsFolder, last.lastBatch());
    deleteThrough(mergedFolder, last.number());
    log.deleteBefore(last.number());
    return last;
  }

  private List<FileInfo> filesAfter(Publication last, long lastBatch) throws IOException {
    return storage.list(rowsFolder).stream()
        .filter(file -> numberOf(file) > last.lastBatch() && numberOf(file) <= lastBatch)
        .sorted(Comparator.comparing(FileInfo::path))
        .toList();
  }

  private void deleteThrough(String folder, long number) throws IOException {
    for (FileInfo file : storage.list(folder)) {
      if (numberOf(file) >= 0 && numberOf(file) <= number) {
        storage.delete(file.path());
      }
    }
  }

  private MergeTask.MergedFolder mergedFor(long number) {
    return new MergeTask.MergedFolder(mergedFolder, number);
  }

  /** The batch or publication that starts a file's name, or -1 if the file is not the spool's. */
  private static long numberOf(FileInfo file) {
    String name = file.name();
    long number = Numbers.parseLong(name.substring(0, Math.max(0, name.indexOf('_'))));
    return number == Numbers.INVALID ? -1 : number;
  }
}
