package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.bytes.LittleEndian;

/** A checked cursor over part of a page. Its array has {@link #SLACK} bytes past the end. */
final class PageBytes {
  /** Lets decoders load whole words at the end of their data. */
  static final int SLACK = 16;

  private final byte[] array;
  private final int end;
  private int position;

  PageBytes(byte[] array, int start, int end) {
    this.array = array;
    this.position = start;
    this.end = end;
  }

  byte[] array() {
    return array;
  }

  int remaining() {
    return end - position;
  }

  /** Passes over bytes, and returns the position of the first. */
  int take(long count) {
    FileChecks.require(count >= 0 && count <= end - position, "a page ends before its values do");
    int start = position;
    position += (int) count;
    return start;
  }

  /** Passes over bytes, and returns a cursor over them. */
  PageBytes slice(long count) {
    int start = take(count);
    return new PageBytes(array, start, position);
  }

  PageBytes duplicate() {
    return new PageBytes(array, position, end);
  }

  int readByte() {
    return array[take(1)] & 0xff;
  }

  int readInt() {
    return LittleEndian.readInt(array, take(Integer.BYTES));
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw FileChecks.damaged("a number in a page is too long");
  }

  long readZigZag() {
    long value = readVarLong();
    return (value >>> 1) ^ -(value & 1);
  }
}
