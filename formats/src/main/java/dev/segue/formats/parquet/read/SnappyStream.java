package dev.segue.formats.parquet.read;

import dev.segue.spi.bytes.LittleEndian;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Expands one raw Snappy block a little at a time. The library can only expand it whole. */
final class SnappyStream extends InputStream {
  /** The format lets a copy reach further back, but the usual writers never do. */
  private static final int HISTORY_BYTES = 1 << 16;

  private static final int CHUNK_BYTES = 1 << 18;
  private static final int INPUT_BYTES = 1 << 16;

  /** Room for the longest copy, and for copying in whole words. */
  private static final int SLACK = 96;

  private static final int LONGEST_TAG = 5;
  private static final int SHORT_LITERAL = 16;

  private final InputStream source;
  private final byte[] in = new byte[INPUT_BYTES + SLACK];
  private final byte[] out = new byte[HISTORY_BYTES + CHUNK_BYTES + SLACK];
  private int inPosition;
  private int inEnd;
  private int outPosition;
  private int outEnd;
  private long literalLeft;

  /** A copy reaches back beyond what is kept. */
  static final class FarCopyException extends IOException {}

  SnappyStream(InputStream source) throws IOException {
    this.source = source;
    // The page's header has the length too.
    int next = source.read();
    while (next >= 0x80) {
      next = source.read();
    }
  }

  @Override
  public int read() throws IOException {
    return hasOutput() ? out[outPosition++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    if (!hasOutput()) {
      return -1;
    }
    int count = Math.min(wanted, outEnd - outPosition);
    System.arraycopy(out, outPosition, target, offset, count);
    outPosition += count;
    return count;
  }

  private boolean hasOutput() throws IOException {
    if (outPosition == outEnd) {
      outPosition = Math.min(outEnd, HISTORY_BYTES);
      System.arraycopy(out, outEnd - outPosition, out, 0, outPosition);
      outEnd = outPosition;
      while (outEnd < HISTORY_BYTES + CHUNK_BYTES && hasInput()) {
        if (literalLeft > 0) {
          copyLiteral();
        } else {
          expandElements();
        }
      }
    }
    return outPosition < outEnd;
  }

  /** Buffers a whole tag and a short literal, unless the input ends first. */
  private boolean hasInput() throws IOException {
    int left = inEnd - inPosition;
    if (left < 0) {
      throw new EOFException();
    } else if (left <= LONGEST_TAG + SHORT_LITERAL) {
      System.arraycopy(in, inPosition, in, 0, left);
      inPosition = 0;
      inEnd = left + source.readNBytes(in, left, INPUT_BYTES - left);
    }
    return inPosition < inEnd;
  }

  private void copyLiteral() {
    int count =
        (int)
            Math.min(
                literalLeft, Math.min(inEnd - inPosition, HISTORY_BYTES + CHUNK_BYTES - outEnd));
    System.arraycopy(in, inPosition, out, outEnd, count);
    inPosition += count;
    outEnd += count;
    literalLeft -= count;
  }

  /** Expands at least one element, and stops at a long literal or near the end of either buffer. */
  private void expandElements() throws IOException {
    int from = inPosition;
    int to = outEnd;
    do {
      int tag = in[from++] & 0xff;
      int length = (tag >>> 2) + 1;
      long operand = Integer.toUnsignedLong(LittleEndian.readInt(in, from));
      if ((tag & 3) == 1) {
        to = copyBack(to, (tag & 0xe0) << 3 | (operand & 0xff), ((tag >>> 2) & 7) + 4);
        from++;
      } else if ((tag & 3) != 0) {
        boolean isNear = (tag & 3) == 2;
        to = copyBack(to, isNear ? operand & 0xffff : operand, length);
        from += isNear ? 2 : 4;
      } else if (length <= SHORT_LITERAL) {
        LittleEndian.writeLong(out, to, LittleEndian.readLong(in, from));
        LittleEndian.writeLong(out, to + Long.BYTES, LittleEndian.readLong(in, from + Long.BYTES));
        from += length;
        to += length;
      } else {
        int lengthBytes = Math.max(0, length - 60);
        literalLeft =
            lengthBytes == 0 ? length : (operand & ((1L << (Byte.SIZE * lengthBytes)) - 1)) + 1;
        from += lengthBytes;
        break;
      }
    } while (to < HISTORY_BYTES + CHUNK_BYTES && inEnd - from > LONGEST_TAG + SHORT_LITERAL);
    inPosition = from;
    outEnd = to;
  }

  private int copyBack(int to, long distance, int length) throws IOException {
    if (distance == 0 || distance > to) {
      throw new FarCopyException();
    }
    int from = to - (int) distance;
    if (distance >= Long.BYTES) {
      for (int done = 0; done < length; done += Long.BYTES) {
        LittleEndian.writeLong(out, to + done, LittleEndian.readLong(out, from + done));
      }
    } else {
      for (int done = 0; done < length; done++) {
        out[to + done] = out[from + done];
      }
    }
    return to + length;
  }
}
