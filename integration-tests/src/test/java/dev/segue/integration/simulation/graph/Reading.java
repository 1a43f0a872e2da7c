package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which files each batch reads. Sources that a watermark waits for are read up to one event time,
 * in whole files.
 */
final class Reading {
  /** The engine may stop inside a larger file, to keep to another source's time. */
  static final int MOST_ROWS_OF_ALIGNED_FILE = 64;

  private final Map<FileSequence, Cursor> cursors = new IdentityHashMap<>();

  private static final class Cursor {
    private final FileSequence source;
    private FileSequence.Child child;
    private int next;
    private List<InputRows> batch = List.of();

    /** The least that any watermark which waits for it has seen; null if none does. */
    private @Nullable Long seen;

    Cursor(FileSequence source) {
      this.source = source;
      child = source.history();
    }

    List<InputRows> waiting() {
      return child.files().subList(next, child.files().size());
    }

    int wholeBatch() {
      return Math.min(child.filesABatch(), waiting().size());
    }

    boolean ends() {
      return child.equals(source.live()) && wholeBatch() == waiting().size();
    }

    /** The least time in the waiting files from one on. */
    long leastFrom(int file) {
      return waiting().stream()
          .skip(file)
          .flatMapToLong(InputRows::times)
          .min()
          .orElse(StepModel.NEVER);
    }

    /** The files after which the least waiting time rises. */
    int[] risesAfter() {
      return IntStream.range(0, waiting().size())
          .filter(file -> leastFrom(file) < leastFrom(file + 1))
          .toArray();
    }

    /** The least waiting time after a whole batch, or the last one before none is left. */
    long reach() {
      int[] rises = risesAfter();
      return rises.length == 0
          ? StepModel.NO_WATERMARK
          : leastFrom(Math.min(wholeBatch(), rises[rises.length - 1]));
    }

    /**
     * The files that hold every time through a horizon, and one beyond it unless the watermark has
     * seen that.
     */
    int filesThrough(long horizon) {
      int[] rises = risesAfter();
      int count = (int) Arrays.stream(rises).filter(file -> leastFrom(file) <= horizon).count();
      if (requireNonNull(seen) < horizon && (count == 0 || leastFrom(rises[count - 1]) < horizon)) {
        count++;
      }
      return count >= rises.length
          ? wholeBatch()
          : count == 0 ? 0 : Math.min(wholeBatch(), rises[count - 1] + 1);
    }

    void read(int files) {
      batch = waiting().subList(0, files);
      next += files;
      seen = null;
      if (waiting().isEmpty() && child.equals(source.history())) {
        child = source.live();
        next = 0;
      }
    }
  }

  Reading(List<FileSequence> sources) {
    sources.forEach(source -> cursors.put(source, new Cursor(source)));
  }

  boolean hasBacklog() {
    return cursors.values().stream().anyMatch(cursor -> !cursor.waiting().isEmpty());
  }

  /** The unread files of a source's active child. */
  List<InputRows> waiting(FileSequence source) {
    return requireNonNull(cursors.get(source)).waiting();
  }

  /**
   * Notes that a watermark, which has seen up to a time, waits for a source before the next batch.
   */
  void align(FileSequence source, long greatest) {
    Cursor cursor = requireNonNull(cursors.get(source));
    cursor.seen = cursor.seen == null ? greatest : Math.min(cursor.seen, greatest);
  }

  void nextBatch() {
    List<Cursor> aligned =
        cursors.values().stream()
            .filter(cursor -> cursor.seen != null && !cursor.waiting().isEmpty())
            .toList();
    OptionalLong horizon =
        aligned.stream().filter(cursor -> !cursor.ends()).mapToLong(Cursor::reach).min();
    for (Cursor cursor : cursors.values()) {
      boolean keepsPace = aligned.size() > 1 && aligned.contains(cursor) && horizon.isPresent();
      cursor.read(keepsPace ? cursor.filesThrough(horizon.getAsLong()) : cursor.wholeBatch());
    }
  }

  /** The files that the batch under way reads. */
  List<InputRows> batchOf(FileSequence source) {
    return requireNonNull(cursors.get(source)).batch;
  }
}
