package dev.segue.spi.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A growing buffer. Fixed-width numbers are little-endian; variable ones take seven bits a byte.
 */
public final class ByteWriter {
  /** The most bytes of a number of variable length. */
  public static final int LONGEST_VAR_LONG = 10;

  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;
  private byte[] bytes;
  private int size;

  /** A buffer would be larger than an array can be. */
  public static final class LimitException extends SegueException {
    private LimitException() {
      super(
          "one buffer of values passed the limit of 2 GiB. Lower the source's rate limit, so that batches are smaller.");
    }
  }

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** The next size for an array that must hold more bytes. */
  public static int grownSize(int current, long needed) {
    if (needed > LARGEST_ARRAY) {
      throw new LimitException();
    }
    return (int) Math.min(LARGEST_ARRAY, Math.max(needed, 2L * current));
  }

  /** The buffer itself, which a later write may replace. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /**
   * Moves the end: back to drop bytes, or forward over bytes written into {@link #reserve}d room.
   */
  public void resize(int newSize) {
    size = newSize;
  }

  /** Makes room for more bytes, and returns the buffer. */
  public byte[] reserve(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, grownSize(bytes.length, (long) size + count));
    }
    return bytes;
  }

  public void writeByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void writeInt(int value) {
    LittleEndian.writeInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  public void writeLong(long value) {
    LittleEndian.writeLong(reserve(Long.BYTES), size, value);
    size += Long.BYTES;
  }

  public void writeDouble(double value) {
    writeLong(Double.doubleToRawLongBits(value));
  }

  /** Writes the first so many of some numbers, each as {@link #writeLong} would. */
  public void writeLongs(long[] values, int count) {
    append(count * Long.BYTES).asLongBuffer().put(values, 0, count);
  }

  /** Writes the first so many of some numbers, each as {@link #writeDouble} would. */
  public void writeDoubles(double[] values, int count) {
    append(count * Double.BYTES).asDoubleBuffer().put(values, 0, count);
  }

  /** Writes a number so that its bytes sort as it does. */
  public void writeSortable(long value) {
    putSortable(reserve(Long.BYTES), size, value);
    size += Long.BYTES;
  }

  /** As {@link #writeSortable}, into an array. */
  public static void putSortable(byte[] target, int position, long value) {
    LittleEndian.writeLong(target, position, Long.reverseBytes(value ^ Long.MIN_VALUE));
  }

  /** Writes an unsigned number in as few bytes as it needs. */
  public void writeVarLong(long value) {
    size = putVarLong(reserve(LONGEST_VAR_LONG), size, value);
  }

  /**
   * As {@link #writeVarLong}, into an array with room for the longest number, any of which it may
   * change. Returns where the number ends.
   */
  public static int putVarLong(byte[] target, int position, long value) {
    if ((value & ~0x7fL) == 0) {
      target[position] = (byte) value;
      return position + 1;
    }
    return value >>> 56 == 0
        ? putVarWord(target, position, value)
        : putVarBytes(target, position, value);
  }

  /**
   * Spreads up to 56 bits over one word. A loop's end would be hard for the processor to predict.
   */
  private static int putVarWord(byte[] target, int position, long value) {
    long word = (value & 0xfffffffL) | ((value & 0xfffffff0000000L) << 4);
    word = (word & 0x00003fff00003fffL) | ((word & 0x0fffc0000fffc000L) << 2);
    word = (word & 0x007f007f007f007fL) | ((word & 0x3f803f803f803f80L) << 1);
    int lastByte = (Long.SIZE - 1 - Long.numberOfLeadingZeros(word)) >>> 3;
    long marks = 0x8080808080808080L & ((1L << (Byte.SIZE * lastByte)) - 1);
    LittleEndian.writeLong(target, position, word | marks);
    return position + lastByte + 1;
  }

  private static int putVarBytes(byte[] target, int start, long value) {
    int position = start;
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      target[position++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    target[position] = (byte) rest;
    return position + 1;
  }

  /** Writes a signed number, in few bytes if it is near zero. */
  public void writeZigZag(long value) {
    writeVarLong(zigZag(value));
  }

  /** The unsigned number that {@link #writeZigZag} writes. */
  public static long zigZag(long value) {
    return (value << 1) ^ (value >> 63);
  }

  public void write(byte[] source, int start, int length) {
    System.arraycopy(source, start, reserve(length), size, length);
    size += length;
  }

  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  /** Writes a length, then the bytes. */
  public void writeSized(byte[] source, int start, int length) {
    writeVarLong(length);
    write(source, start, length);
  }

  /** Starts bytes whose length is to stand before them, and returns where. */
  public int beginSized() {
    writeByte(0);
    return size;
  }

  /** Puts the length before all that was written since {@link #beginSized}. */
  public void endSized(int start) {
    int length = size - start;
    if (length < 0x80) {
      bytes[start - 1] = (byte) length;
    } else {
      byte[] written = Arrays.copyOfRange(bytes, start, size);
      size = start - 1;
      writeSized(written, 0, length);
    }
  }

  public void writeString(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    writeSized(encoded, 0, encoded.length);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  /** A reader of all that it holds, until it is written to again. */
  public ByteReader reader() {
    return new ByteReader(bytes, 0, size);
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  private ByteBuffer append(int count) {
    ByteBuffer room = ByteBuffer.wrap(reserve(count), size, count);
    size += count;
    return room.order(ByteOrder.LITTLE_ENDIAN);
  }
}
