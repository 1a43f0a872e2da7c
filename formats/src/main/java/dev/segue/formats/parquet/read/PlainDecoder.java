package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads {@code PLAIN} values. Bytes are not copied: the vectors point into the page. */
final class PlainDecoder implements ValueDecoder {
  private final SchemaNode.Leaf leaf;
  private final PageBytes in;
  private int booleansRead;
  private int booleanByte;

  PlainDecoder(SchemaNode.Leaf leaf, PageBytes in) {
    this.leaf = leaf;
    this.in = in;
  }

  @Override
  public Vector read(int count) {
    int start = in.take((long) count * leaf.width());
    return switch (leaf.physical()) {
      case BOOLEAN -> booleans(count);
      case INT32 -> ints(start, count);
      case INT64 -> longs(start, count);
      case FLOAT -> floats(start, count);
      case DOUBLE -> doubles(start, count);
      case BYTE_ARRAY -> sized(count);
      case INT96, FIXED_LEN_BYTE_ARRAY -> fixed(start, count);
    };
  }

  private Vector booleans(int count) {
    FileChecks.require(count / 8 <= in.remaining(), "a page ends before its values do");
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      int bit = booleansRead++ & 7;
      if (bit == 0) {
        booleanByte = in.readByte();
      }
      values[i] = booleanByte >>> bit & 1L;
    }
    return new LongVector(leaf.type(), count, values, null);
  }

  private Vector ints(int start, int count) {
    byte[] bytes = in.array();
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = LittleEndian.readInt(bytes, start + i * Integer.BYTES);
    }
    return new LongVector(leaf.type(), count, values, null);
  }

  private Vector longs(int start, int count) {
    long[] values = new long[count];
    view(start, count).asLongBuffer().get(values);
    return new LongVector(leaf.type(), count, values, null);
  }

  private Vector floats(int start, int count) {
    byte[] bytes = in.array();
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      values[i] = Float.intBitsToFloat(LittleEndian.readInt(bytes, start + i * Float.BYTES));
    }
    return new DoubleVector(leaf.type(), count, values, null);
  }

  private Vector doubles(int start, int count) {
    double[] values = new double[count];
    view(start, count).asDoubleBuffer().get(values);
    return new DoubleVector(leaf.type(), count, values, null);
  }

  private ByteBuffer view(int start, int count) {
    return ByteBuffer.wrap(in.array(), start, count * leaf.width()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private Vector sized(int count) {
    FileChecks.require(count <= in.remaining() / Integer.BYTES, "a page ends before its values do");
    int[] starts = new int[count];
    int[] lengths = new int[count];
    byte[] bytes = in.array();
    int first = in.peek(0);
    int held = in.held();
    int taken = 0;
    for (int i = 0; i < count; ) {
      int length = LittleEndian.readInt(bytes, first + taken);
      if (length >= 0 && length <= held - taken - Integer.BYTES) {
        starts[i] = taken + Integer.BYTES;
        lengths[i++] = length;
        taken += Integer.BYTES + length;
      } else {
        FileChecks.require(held < in.remaining(), "a value's length does not fit in its page");
        first = in.peek(held + 1L);
        bytes = in.array();
        held = in.held();
      }
    }
    in.take(taken);
    for (int i = 0; i < count; i++) {
      starts[i] += first;
    }
    return new BytesVector(
        leaf.type(), count, new Slices(bytes, starts, lengths, count), null, null);
  }

  private Vector fixed(int start, int count) {
    int[] starts = new int[count];
    int[] lengths = new int[count];
    for (int i = 0; i < count; i++) {
      starts[i] = start + i * leaf.width();
      lengths[i] = leaf.width();
    }
    return new BytesVector(
        leaf.type(), count, new Slices(in.array(), starts, lengths, count), null, null);
  }
}
