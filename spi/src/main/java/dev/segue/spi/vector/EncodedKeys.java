package dev.segue.spi.vector;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch's keys as {@link ValueCodec#writeKey} writes them, with their hashes. They are written a
 * column at a time, and one instance serves batch after batch.
 */
public final class EncodedKeys {
  private byte[] bytes = {};
  private int[] starts = {};
  private int[] lengths = {};
  private int[] hashes = {};
  private int size;

  /**
   * Replaces the keys with those of some rows.
   *
   * @param prefixLength the bytes at the start of each key that are left for the caller to write
   */
  public void encode(List<Vector> columns, int rows, int prefixLength) {
    size = rows;
    if (starts.length < rows) {
      starts = new int[rows];
      lengths = new int[rows];
      hashes = new int[rows];
    }
    List<Vector> flat = columns.stream().map(EncodedKeys::flatten).toList();
    layOut(flat, prefixLength);
    for (int column = 0; column < flat.size(); column++) {
      Vector values = flat.get(column);
      if (values instanceof LongVector whole) {
        addWhole(whole.values(), whole.nulls());
      } else if (values instanceof DoubleVector floating) {
        addFloating(floating.values(), floating.nulls());
      } else if (values == columns.get(column)) {
        addText((BytesVector) values);
      } else {
        addEncoded((BytesVector) values);
      }
    }
  }

  /** Each key's {@link KeyHash}, once its prefix is written. The array is used again. */
  public int[] hash() {
    KeyHash.ofAll(bytes, starts, lengths, size, hashes);
    return hashes;
  }

  /** The keys, until the next are encoded. */
  public Slices slices() {
    return new Slices(bytes, starts, lengths, size);
  }

  private static Vector flatten(Vector column) {
    return column instanceof LongVector
            || column instanceof DoubleVector
            || column instanceof BytesVector
        ? column
        : ValueCodec.keysOf(List.of(column), column.size());
  }

  /** Gives each key the room that it may need. */
  private void layOut(List<Vector> columns, int prefixLength) {
    BytesVector[] texts =
        columns.stream().filter(BytesVector.class::isInstance).toArray(BytesVector[]::new);
    int fixedRoom = prefixLength + ValueCodec.VALUE_ROOM * columns.size();
    long end = 0;
    for (int row = 0; row < size; row++) {
      starts[row] = (int) end;
      lengths[row] = prefixLength;
      end += fixedRoom;
      for (BytesVector text : texts) {
        end += text.length(row);
      }
    }
    if (end > bytes.length) {
      bytes = new byte[ByteWriter.grownSize(bytes.length, end + end / 16)];
    }
  }

  private void addWhole(long[] values, boolean @Nullable [] nulls) {
    for (int row = 0; row < size; row++) {
      int position = starts[row] + lengths[row];
      int end =
          nulls != null && nulls[row]
              ? putNull(position)
              : ValueCodec.putWhole(values[row], bytes, position);
      lengths[row] = end - starts[row];
    }
  }

  private void addFloating(double[] values, boolean @Nullable [] nulls) {
    for (int row = 0; row < size; row++) {
      int position = starts[row] + lengths[row];
      int end =
          nulls != null && nulls[row]
              ? putNull(position)
              : ValueCodec.putFloating(values[row] + 0.0, bytes, position);
      lengths[row] = end - starts[row];
    }
  }

  private void addText(BytesVector text) {
    byte[] data = text.data();
    for (int row = 0; row < size; row++) {
      int position = starts[row] + lengths[row];
      int end =
          text.isNull(row)
              ? putNull(position)
              : ValueCodec.putText(data, text.start(row), text.length(row), bytes, position);
      lengths[row] = end - starts[row];
    }
  }

  private int putNull(int position) {
    bytes[position] = ValueCodec.NULL;
    return position + 1;
  }

  private void addEncoded(BytesVector values) {
    for (int row = 0; row < size; row++) {
      int length = values.length(row);
      System.arraycopy(values.data(), values.start(row), bytes, starts[row] + lengths[row], length);
      lengths[row] += length;
    }
  }
}
