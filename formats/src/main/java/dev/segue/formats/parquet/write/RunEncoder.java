package dev.segue.formats.parquet.write;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;

/** Collects a page's levels or dictionary ids, and writes them as repeated and bit-packed runs. */
final class RunEncoder {
  private static final int GROUP = 8;

  /** The most groups whose count fits a header of one byte. */
  private static final int GROUPS_IN_RUN = 63;

  private int[] values = {};
  private int size;

  /** A run at the end that is not written out, so that a column without nulls costs nothing. */
  private int tailLength;

  private int tailValue;

  int size() {
    return size + tailLength;
  }

  void addRepeated(int value, int count) {
    if (tailLength > 0 && value != tailValue) {
      reserve(0);
    }
    tailValue = value;
    tailLength += count;
  }

  void add(int[] more, int count) {
    reserve(count);
    System.arraycopy(more, 0, values, size, count);
    size += count;
  }

  /** Hands over the numbers, and starts afresh. */
  int[] take() {
    reserve(0);
    int[] taken = Arrays.copyOf(values, size);
    values = new int[0];
    size = 0;
    return taken;
  }

  /** Writes the numbers, and starts afresh. */
  void writeTo(ByteWriter out, int width) {
    if (size == 0) {
      writeRepeated(out, tailValue, tailLength, width);
      tailLength = 0;
      return;
    }
    reserve(0);
    int unwritten = 0;
    int next = 0;
    while (next + GROUP <= size) {
      int end = values[next] == values[next + GROUP - 1] ? endOfRun(next) : next;
      if (end - next >= 2 * GROUP) {
        writePacked(out, unwritten, next, width);
        writeRepeated(out, values[next], end - next, width);
        unwritten = end;
        next = end;
      } else {
        next += GROUP;
      }
    }
    writePacked(out, unwritten, size, width);
    size = 0;
  }

  private int endOfRun(int start) {
    int end = start + 1;
    while (end < size && values[end] == values[start]) {
      end++;
    }
    return end;
  }

  /** Writes out the tail, and leaves room for more numbers and for padding the last group. */
  private void reserve(int more) {
    int needed = size + tailLength + more + GROUP;
    if (needed > values.length) {
      values = Arrays.copyOf(values, Math.max(needed, 2 * values.length));
    }
    Arrays.fill(values, size, size + tailLength, tailValue);
    size += tailLength;
    tailLength = 0;
  }

  private static void writeRepeated(ByteWriter out, int value, int count, int width) {
    if (count > 0) {
      out.writeVarLong((long) count << 1);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        out.writeByte(value >>> shift);
      }
    }
  }

  private void writePacked(ByteWriter out, int from, int to, int width) {
    Arrays.fill(values, size, size + GROUP, 0);
    for (int start = from; start < to; start += GROUP * GROUPS_IN_RUN) {
      int groups = Math.min(GROUPS_IN_RUN, (to - start + GROUP - 1) / GROUP);
      out.writeByte(groups << 1 | 1);
      BitPacking.pack(values, start, start + groups * GROUP, width, out);
    }
  }
}
