package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of one stateful step: which a version lists, which to merge, and which are no longer
 * needed.
 */
final class StepFiles {
  private static final Logger LOG = LoggerFactory.getLogger(StepFiles.class);
  private static final int LEAST_MERGED_FILES = 16;

  /**
   * A merge of much state that would drop little of it only shortens the list, so it waits for this
   * many.
   */
  private static final int LEAST_MERGED_LIVING_FILES = 40;

  private static final long MUCH_BYTES = 32 << 20;
  private static final int MOST_FILES = 64;
  private static final int MOST_MERGES = 3;

  /** A file below this size is always worth merging. */
  private static final long SMALL_FILE_BYTES = 1 << 16;

  private final Storage storage;
  private final HeapBudget budget;
  private final String folder;
  private final long epoch;

  /**
   * Merges that no commit has adopted yet, oldest files first. A small one need not wait behind a
   * large one.
   */
  private final List<Merge> merges = new ArrayList<>();

  /** Every file that may have been committed, and has not been deleted. */
  private final Set<StateFile> known = new LinkedHashSet<>();

  /**
   * How many of the files' entries this run has replaced or removed since it last merged them all.
   */
  private long outdated;

  StepFiles(Storage storage, HeapBudget budget, String folder, long epoch) {
    this.storage = storage;
    this.budget = budget;
    this.folder = folder;
    this.epoch = epoch;
  }

  /** The files of the next version. It may be asked again, if that version is not committed. */
  List<StateFile> next(List<StateFile> committed, List<StateFile> changelogs, long evictThrough)
      throws IOException {
    List<StateFile> files = new ArrayList<>(committed);
    files.addAll(changelogs);
    known.addAll(files);
    for (int index = merges.size() - 1; index >= 0; index--) {
      if (merges.get(index).isDone() || files.size() > MOST_FILES) {
        adopt(merges.get(index), files);
      }
    }
    // Drop only the oldest files: an expired entry in a later file may hide an older value of its
    // key.
    while (!files.isEmpty()
        && files.get(0).latestExpiry() <= evictThrough
        && !isBeingMerged(files.get(0))) {
      files.remove(0);
    }
    return List.copyOf(files);
  }

  void countOutdated(long entries) {
    outdated += entries;
  }

  /** Forgets, and returns, the files that a committed version has made needless. */
  List<StateFile> release(StateVersion committed) {
    Set<StateFile> listed = new HashSet<>(committed.files());
    merges.removeIf(merge -> !listed.containsAll(merge.inputs()));
    List<StateFile> needless = new ArrayList<>(known);
    needless.removeAll(listed);
    needless.forEach(known::remove);
    return needless;
  }

  /**
   * The merge that is now due, if any. It starts at the oldest file that is no larger than those
   * after it together, so each rewrite of a byte at least doubles the input that it is part of.
   */
  Optional<Merge> planMerge(StateVersion committed) {
    List<StateFile> files = committed.files();
    int firstInput = files.size();
    long laterBytes = 0;
    for (int index = files.size() - 1; index >= 0 && !isBeingMerged(files.get(index)); index--) {
      if (files.get(index).bytes() <= Math.max(laterBytes, SMALL_FILE_BYTES)) {
        firstInput = index;
      }
      laterBytes += files.get(index).bytes();
    }
    int least =
        laterBytes >= MUCH_BYTES && outdated < committed.rows()
            ? LEAST_MERGED_LIVING_FILES
            : LEAST_MERGED_FILES;
    if (files.size() - firstInput < least || merges.size() == MOST_MERGES) {
      return Optional.empty();
    }
    Merge merge = new Merge(storage, budget, folder, epoch, committed, firstInput);
    merges.add(merge);
    outdated = firstInput == 0 ? 0 : outdated;
    return Optional.of(merge);
  }

  void cancelMerges() {
    merges.forEach(Merge::cancel);
  }

  private void adopt(Merge merge, List<StateFile> files) throws IOException {
    try {
      List<StateFile> snapshot = merge.await();
      int first = Collections.indexOfSubList(files, merge.inputs());
      files.subList(first, first + merge.inputs().size()).clear();
      files.addAll(first, snapshot);
      known.addAll(snapshot);
    } catch (IOException e) {
      merges.remove(merge);
      if (files.size() > MOST_FILES) {
        throw e;
      }
      LOG.warn(
          "Could not merge the state files in {}, and will try again: {}", folder, e.toString());
    }
  }

  private boolean isBeingMerged(StateFile file) {
    for (Merge merge : merges) {
      if (merge.inputs().contains(file)) {
        return true;
      }
    }
    return false;
  }
}
