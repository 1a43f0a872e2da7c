package dev.segue.formats.text;

import static dev.segue.formats.text.TextInput.isLineBreak;

import dev.segue.storage.BulkInputStream;
import dev.segue.storage.ThreadFailures;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose coming text can be taken as {@link Stretch}es. It gives the same bytes, and fails
 * at the same place, as the stream that it wraps.
 */
final class ReadAhead extends BulkInputStream {
  /** How far a stretch goes on in search of a line break. */
  private static final int MOST_SOUGHT_BYTES = 64 << 10;

  private final InputStream source;
  private final int grid;
  private final Deque<Stretch> stretches = new ArrayDeque<>();
  private final Deque<byte[]> freeArrays = new ArrayDeque<>();

  /** The place in the text of the next byte to give. */
  private long given;

  /** And of the source's next byte. */
  private long taken;

  private boolean hasEnded;
  private @Nullable Exception failure;

  /**
   * @param offset the place in the text of the source's next byte
   * @param grid a stretch ends at the first line break from a multiple of this
   */
  ReadAhead(InputStream source, long offset, int grid) {
    this.source = new BufferedInputStream(source);
    this.grid = grid;
    given = offset;
    taken = offset;
  }

  /** The first multiple of a grid after an offset. */
  static long nextOnGrid(long offset, int grid) {
    return (offset / grid + 1) * grid;
  }

  /** How many stretches it holds. */
  int size() {
    return stretches.size();
  }

  @Nullable Stretch first() {
    return stretches.peekFirst();
  }

  /** Forgets the first stretch, which must have been given. */
  void dropFirst() {
    Stretch dropped = stretches.removeFirst();
    if (dropped.pieces().isDone()) {
      freeArrays.add(dropped.bytes());
    }
  }

  /** Whether the source has ended or failed, so that no stretch is left to read. */
  boolean hasEnded() {
    return hasEnded;
  }

  Stretch readStretch() {
    byte[] bytes = freeArrays.isEmpty() ? new byte[grid + MOST_SOUGHT_BYTES] : freeArrays.pop();
    long offset = taken;
    long lastStart = nextOnGrid(offset, grid);
    boolean endsLine = false;
    try {
      endsLine = takeUpTo(lastStart, bytes) && takeLine(bytes, offset);
    } catch (IOException | RuntimeException e) {
      failure = e;
      hasEnded = true;
    }
    Stretch stretch =
        new Stretch(
            offset,
            bytes,
            (int) (taken - offset),
            lastStart,
            endsLine && isLineBreak(bytes[0]),
            new CompletableFuture<>());
    stretches.add(stretch);
    return stretch;
  }

  @Override
  public int read(byte[] target, int start, int most) throws IOException {
    for (Stretch stretch : stretches) {
      if (given < stretch.end()) {
        int count = (int) Math.min(most, stretch.end() - given);
        System.arraycopy(stretch.bytes(), (int) (given - stretch.offset()), target, start, count);
        given += count;
        return count;
      }
    }
    if (failure != null) {
      throw ThreadFailures.rethrow(failure);
    }
    int count = hasEnded ? -1 : source.read(target, start, most);
    hasEnded = count < 0;
    given += Math.max(0, count);
    taken = given;
    return count;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  private boolean takeUpTo(long end, byte[] bytes) throws IOException {
    long offset = taken;
    while (taken < end && !hasEnded) {
      int count = source.read(bytes, (int) (taken - offset), (int) (end - taken));
      hasEnded = count < 0;
      taken += Math.max(0, count);
    }
    return !hasEnded;
  }

  /** Takes the rest of a line, and tells whether it found the break. That is copied, but left. */
  private boolean takeLine(byte[] bytes, long offset) throws IOException {
    for (; taken - offset < bytes.length; taken++) {
      source.mark(1);
      int next = source.read();
      if (next < 0) {
        hasEnded = true;
        return false;
      }
      bytes[(int) (taken - offset)] = (byte) next;
      if (isLineBreak(next)) {
        source.reset();
        return true;
      }
    }
    return false;
  }
}
