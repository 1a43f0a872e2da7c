package dev.segue.formats.text;

import dev.segue.formats.Cursor;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Has spare threads parse a long file's coming lines, on the guess that those start between two
 * records. The reader takes a piece only if it stands at that very place, and parses all else
 * itself, bad records too. Its batches end on a grid of offsets, so they are the same with or
 * without help.
 */
final class ParallelParsing {
  /** A shorter file is not worth the help. These batches also show how long its records are. */
  private static final int BATCHES_BEFORE_GRID = 4;

  /** No window passes the stretches that are read ahead. */
  private static final int LEAST_GRID = TextInput.HEAD_BYTES;

  private static final int WIDEST_GRID = 2 << 20;
  private static final int STRETCHES_A_THREAD = 3;
  private static final int MOST_BYTES_AHEAD = 16 << 20;

  /** It stops guessing in a file where so many more guesses were wrong than right, of late. */
  private static final int MOST_CREDIT = 16;

  private final TextInput input;
  private final TextReader.Factory readers;
  private final Queue<Stretch> unclaimed = new ConcurrentLinkedQueue<>();
  private final Queue<TextReader> idleReaders = new ConcurrentLinkedQueue<>();
  private final AtomicInteger helpers = new AtomicInteger();

  private int batches;
  private long records;
  private long bytes;

  /** Zero until it is known. */
  private int grid;

  private @Nullable ReadAhead ahead;
  private int credit = MOST_CREDIT;
  private boolean hasUsedFirst;

  /** The factory makes readers of the same layout, on any thread. */
  ParallelParsing(TextInput input, TextReader.Factory readers) {
    this.input = input;
    this.readers = readers;
  }

  /** The batch that starts at the input's next record takes those that start up to this offset. */
  long lastStartInBatch() {
    return grid == 0 ? Long.MAX_VALUE : ReadAhead.nextOnGrid(input.offset() - 1, grid);
  }

  /** The piece that starts at the input's next record, if there is one. It may wait for it. */
  Stretch.@Nullable Piece next() {
    long offset = input.offset();
    dropBefore(offset);
    Stretch first = ahead == null ? null : ahead.first();
    if (first == null || offset < first.offset()) {
      return null;
    } else if (unclaimed.remove(first)) {
      first.pieces().complete(List.of());
      hasUsedFirst = true;
    }
    while (!first.pieces().isDone() && parseUnclaimed()) {
      // Work on later text, and do not wait idly.
    }
    return first.pieces().join().stream()
        .filter(piece -> piece.from().offset() == offset)
        .findAny()
        .orElse(null);
  }

  /** Hears that the piece from {@link #next} was taken. */
  void taken() {
    hasUsedFirst = true;
    credit = Math.min(MOST_CREDIT, credit + 1);
  }

  /** Hears that the input has moved on from a cursor by a batch, and gives spare threads work. */
  void passed(Cursor from, SpareThreads threads) {
    Cursor to = input.cursor();
    if (grid == 0) {
      measure(to.records() - from.records(), to.offset() - from.offset());
      return;
    }
    dropBefore(input.offset());
    if (credit > 0 && !input.isExhausted() && (helpers.get() > 0 || threads.isAnySpare())) {
      readAhead();
      if (!unclaimed.isEmpty()) {
        helpers.incrementAndGet();
        if (!threads.tryStart(this::help)) {
          helpers.decrementAndGet();
        }
      }
    }
  }

  /** Lets the helpers go, once they have parsed what they are at. */
  void stop() {
    unclaimed.clear();
  }

  /** Chooses a grid that holds just under a whole number of full batches. */
  private void measure(long moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
    if (++batches == BATCHES_BEFORE_GRID) {
      long full = Math.max(1, bytes * Batch.ROWS / records);
      grid = (int) Math.min(WIDEST_GRID, (LEAST_GRID / full + 1) * full - full / 16);
    }
  }

  private void dropBefore(long offset) {
    while (ahead != null) {
      Stretch first = ahead.first();
      if (first == null || first.end() > offset) {
        return;
      }
      if (first.isWholeLines() && !unclaimed.remove(first) && !hasUsedFirst) {
        credit--;
      }
      hasUsedFirst = false;
      ahead.dropFirst();
    }
  }

  private void readAhead() {
    if (ahead == null) {
      ahead = input.readAhead(grid);
    }
    int wanted = Math.min(MOST_BYTES_AHEAD / grid, STRETCHES_A_THREAD * (helpers.get() + 1));
    while (ahead.size() < wanted && !ahead.hasEnded()) {
      Stretch next = ahead.readStretch();
      if (next.isWholeLines()) {
        unclaimed.add(next);
      } else {
        next.pieces().complete(List.of());
      }
    }
  }

  private void help() {
    while (parseUnclaimed()) {
      // The thread is given back as soon as nothing waits.
    }
    helpers.decrementAndGet();
  }

  private boolean parseUnclaimed() {
    Stretch stretch = unclaimed.poll();
    if (stretch == null) {
      return false;
    }
    List<Stretch.Piece> pieces = new ArrayList<>();
    try {
      TextReader idle = idleReaders.poll();
      TextReader reader = idle == null ? readers.over(TextInput.forStretches()) : idle;
      reader.parse(stretch, pieces::add);
      idleReaders.add(reader);
    } catch (IOException | RuntimeException | Error e) {
      // If the fault is in the text, and not in the guess, the reader will meet it in its turn.
    }
    stretch.pieces().complete(pieces);
    return true;
  }
}
