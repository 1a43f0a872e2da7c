package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;

/** A growing string of bytes for each group. */
final class GroupBytes {
  private static final byte[] NONE = {};

  private byte[][] contents = {};
  private int[] lengths = {};

  void grow(int capacity) {
    contents = Arrays.copyOf(contents, capacity);
    Arrays.fill(contents, lengths.length, capacity, NONE);
    lengths = Arrays.copyOf(lengths, capacity);
  }

  byte[] array(int group) {
    return contents[group];
  }

  int length(int group) {
    return lengths[group];
  }

  void set(int group, byte[] source, int start, int length) {
    lengths[group] = 0;
    append(group, source, start, length);
  }

  void append(int group, byte[] source, int start, int length) {
    if (length > contents[group].length - lengths[group]) {
      contents[group] =
          Arrays.copyOf(
              contents[group],
              ByteWriter.grownSize(lengths[group], (long) lengths[group] + length));
    }
    System.arraycopy(source, start, contents[group], lengths[group], length);
    lengths[group] += length;
  }

  /** Writes a length, then the bytes. */
  void write(int group, ByteWriter out) {
    out.writeSized(contents[group], 0, lengths[group]);
  }

  /** Reads each group's bytes as one value, or as null if there are none. */
  Vector decode(DataType type, int[] groups, int count) {
    VectorBuilder values = VectorBuilder.of(type, count);
    ByteReader in = new ByteReader(NONE);
    for (int i = 0; i < count; i++) {
      in.reset(contents[groups[i]], 0, lengths[groups[i]]);
      if (in.hasMore()) {
        ValueCodec.read(in, values);
      } else {
        values.appendNull();
      }
    }
    return values.build();
  }
}
