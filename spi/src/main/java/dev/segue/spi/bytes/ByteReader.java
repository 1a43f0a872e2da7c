package dev.segue.spi.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads what a {@link ByteWriter} wrote. It trusts its input, so check a checksum first. */
public final class ByteReader {
  private byte[] bytes;
  private int position;
  private int end;

  public ByteReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public ByteReader(byte[] bytes, int start, int length) {
    this.bytes = bytes;
    position = start;
    end = start + length;
  }

  /** Points this reader at other bytes. */
  public void reset(byte[] other, int start, int length) {
    bytes = other;
    position = start;
    end = start + length;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** Passes over bytes, and returns the position of the first. */
  public int skip(int count) {
    position += count;
    return position - count;
  }

  public byte readByte() {
    return bytes[position++];
  }

  public int readInt() {
    return LittleEndian.readInt(bytes, skip(Integer.BYTES));
  }

  public long readLong() {
    return LittleEndian.readLong(bytes, skip(Long.BYTES));
  }

  public long readSortable() {
    return sortableAt(bytes, skip(Long.BYTES));
  }

  /** As {@link #readSortable}, from an array. */
  public static long sortableAt(byte[] source, int position) {
    return Long.reverseBytes(LittleEndian.readLong(source, position)) ^ Long.MIN_VALUE;
  }

  public double readDouble() {
    return Double.longBitsToDouble(readLong());
  }

  public long readVarLong() {
    byte first = bytes[position];
    if (first >= 0) {
      position++;
      return first;
    }
    return position <= bytes.length - Long.BYTES ? readVarWord() : readVarBytes();
  }

  /**
   * Gathers up to 56 bits from one word. A loop's end would be hard for the processor to predict.
   */
  private long readVarWord() {
    long word = LittleEndian.readLong(bytes, position);
    long ends = ~word & 0x8080808080808080L;
    if (ends == 0) {
      return readVarBytes();
    }
    position += (Long.numberOfTrailingZeros(ends) + 1) >>> 3;
    word &= ends ^ (ends - 1);
    word = (word & 0x007f007f007f007fL) | ((word & 0x7f007f007f007f00L) >>> 1);
    word = (word & 0x00003fff00003fffL) | ((word & 0x3fff00003fff0000L) >>> 2);
    return (word & 0xfffffffL) | ((word & 0x0fffffff00000000L) >>> 4);
  }

  private long readVarBytes() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int readVarInt() {
    return (int) readVarLong();
  }

  public long readZigZag() {
    long value = readVarLong();
    return (value >>> 1) ^ -(value & 1);
  }

  /** Copies the bytes that follow their length. */
  public byte[] readSized() {
    int length = readVarInt();
    return Arrays.copyOfRange(bytes, skip(length), position);
  }

  /** Copies all that is left, and stays where it is. */
  public byte[] copyRemaining() {
    return Arrays.copyOfRange(bytes, position, end);
  }

  public String readString() {
    int length = readVarInt();
    return new String(bytes, skip(length), length, UTF_8);
  }
}
