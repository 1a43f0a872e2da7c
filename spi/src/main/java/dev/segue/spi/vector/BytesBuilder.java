package dev.segue.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BytesVector}. */
public final class BytesBuilder extends VectorBuilder {
  private static final int[] NO_ROWS = {};
  private static final byte[] NO_BYTES = {};
  private static final int MOST_BYTES_GUESSED = 1 << 20;
  private int capacity;
  private int expectedBytes;
  private int[] starts = NO_ROWS;
  private int[] lengths = NO_ROWS;
  private byte[] data = NO_BYTES;
  private int used;

  /** Stored only so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private int prefetched;

  public BytesBuilder(DataType type, int capacity) {
    this(type, capacity, (int) Math.min(MOST_BYTES_GUESSED, 8L * capacity));
  }

  /** A builder that makes room for some bytes of values at once. */
  public BytesBuilder(DataType type, int capacity, int expectedBytes) {
    super(type);
    this.capacity = Math.max(1, capacity);
    this.expectedBytes = expectedBytes;
  }

  public void append(byte[] bytes, int start, int length) {
    System.arraycopy(bytes, start, reserve(length), used, length);
    endRow(length);
  }

  /**
   * Makes room for a value to be written in place, from {@link #nextStart}, and returns the array.
   */
  public byte[] reserve(int length) {
    if (length > data.length - used) {
      data =
          Arrays.copyOf(
              data,
              ByteWriter.grownSize(
                  Math.max((expectedBytes + 1) / 2, data.length), (long) used + length));
    }
    return data;
  }

  public int nextStart() {
    return used;
  }

  /** Appends the value that was written in place. */
  public void endRow(int length) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, Math.max(capacity, size * 2));
      lengths = Arrays.copyOf(lengths, starts.length);
    }
    starts[size] = used;
    lengths[size++] = length;
    used += length;
  }

  public void append(byte[] bytes) {
    append(bytes, 0, bytes.length);
  }

  public void append(String text) {
    append(text.getBytes(UTF_8));
  }

  /** Makes room for more text at once, which saves growing by steps. */
  void expectBytes(long bytes) {
    if (bytes > data.length - used) {
      data = Arrays.copyOf(data, ByteWriter.grownSize(data.length, used + bytes));
    }
  }

  @Override
  void appendFiller() {
    append(NO_BYTES);
  }

  @Override
  void appendBoxed(Object value) {
    if (type == Primitive.STRING && value instanceof String text) {
      append(text);
    } else if (type == Primitive.BINARY && value instanceof byte[] bytes) {
      append(bytes);
    } else {
      throw Values.misfit(type, value);
    }
  }

  @Override
  void appendRow(Vector source, int row) {
    BytesVector bytes = (BytesVector) source;
    append(bytes.data(), bytes.start(row), bytes.length(row));
  }

  @Override
  void appendRows(Vector source, int from, int to) {
    BytesVector bytes = (BytesVector) source;
    int[] ids = bytes.ids();
    Slices slices = bytes.slices();
    prefetch(slices, ids, from, to);
    for (int row = from; row < to; row++) {
      int entry = ids == null ? row : ids[row];
      append(slices.data(), slices.starts()[entry], slices.lengths()[entry]);
    }
  }

  /**
   * Reads both ends of some values. With no branch between them, these reads miss the cache
   * together, where the copies would wait for one after another.
   */
  private void prefetch(Slices slices, int @Nullable [] ids, int from, int to) {
    byte[] text = slices.data();
    int last = text.length - 1;
    int sum = 0;
    for (int row = from; row < to && last >= 0; row++) {
      int entry = ids == null ? row : ids[row];
      int start = slices.starts()[entry];
      sum += text[Math.min(start, last)] + text[Math.min(start + slices.lengths()[entry], last)];
    }
    prefetched = sum;
  }

  @Override
  void discardFrom(int row) {
    if (row < size) {
      used = starts[row];
    }
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    capacity = nextCapacity(capacity);
    Vector vector =
        new BytesVector(type, size, new Slices(data, starts, lengths, size), null, nullRows);
    expectedBytes = Math.min(MOST_BYTES_GUESSED, used + used / 16);
    starts = NO_ROWS;
    lengths = NO_ROWS;
    data = NO_BYTES;
    used = 0;
    return vector;
  }
}
