package dev.segue.connectors.iceberg.write;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses which of Segue's own files to merge. Only files that were written one after another are
 * merged, since one that spans a long time would hold its readers' watermarks back.
 */
final class CompactionPlanner {
  private static final int LEAST_FILES = 5;

  /** Below this, writing a file again costs less than keeping it. */
  private static final long TINY_BYTES = 256 << 10;

  private static final long LARGE_BYTES = 32 << 20;
  private static final long MOST_GROUP_BYTES = 4 * LARGE_BYTES;
  private static final int MOST_GROUP_FILES = 1000;

  private CompactionPlanner() {}

  /** What the choice depends on. */
  record Candidate<T>(T file, long bytes, long rows, long deletedRows) {
    boolean isWasteful() {
      return 3 * deletedRows > rows;
    }
  }

  /** The groups to merge among one partition's files, which are in the order of writing. */
  static <T> List<List<T>> groups(List<Candidate<T>> files) {
    List<List<Candidate<T>>> groups = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int next = 0; next <= files.size(); next++) {
      boolean isLarge = next < files.size() && files.get(next).bytes() >= LARGE_BYTES;
      if (next == files.size()
          || isLarge
          || bytes >= MOST_GROUP_BYTES
          || next - start == MOST_GROUP_FILES) {
        List<Candidate<T>> run = files.subList(start, next);
        int from = next == files.size() ? firstWorthMerging(run) : 0;
        // A run that a large file has closed will not grow, so even a short one is merged.
        if (run.size() - from < (next == files.size() ? LEAST_FILES : 2)) {
          from = run.size();
        }
        files.subList(start, start + from).stream()
            .filter(Candidate::isWasteful)
            .forEach(file -> groups.add(List.of(file)));
        groups.add(run.subList(from, run.size()));
        if (isLarge && files.get(next).isWasteful()) {
          groups.add(List.of(files.get(next)));
        }
        start = isLarge ? next + 1 : next;
        bytes = 0;
      }
      bytes += next < files.size() && !isLarge ? files.get(next).bytes() : 0;
    }
    return groups.stream()
        .filter(group -> !group.isEmpty())
        .map(group -> group.stream().map(Candidate::file).toList())
        .toList();
  }

  /**
   * A file joins the later ones once those are twice its size, so a row is written again only a few
   * times.
   */
  private static <T> int firstWorthMerging(List<Candidate<T>> run) {
    long later = run.stream().mapToLong(Candidate::bytes).sum();
    for (int index = 0; index < run.size(); index++) {
      long bytes = run.get(index).bytes();
      later -= bytes;
      if (bytes < TINY_BYTES || 2 * bytes <= later) {
        return index;
      }
    }
    return run.size();
  }
}
