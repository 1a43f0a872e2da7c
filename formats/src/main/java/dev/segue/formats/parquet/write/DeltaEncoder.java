package dev.segue.formats.parquet.write;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** Writes whole numbers as {@code DELTA_BINARY_PACKED}, which leaves little for a codec to do. */
final class DeltaEncoder implements ValueEncoder {
  private static final int BLOCK = 256;
  private static final int MINIBLOCKS = 4;
  private static final int MINIBLOCK = BLOCK / MINIBLOCKS;

  /** Deltas wrap around at the type's width, so this many high bits only repeat the sign. */
  private final int spareBits;

  private final ByteWriter blocks = new ByteWriter(0);
  private final long[] deltas = new long[BLOCK];
  private int deltaCount;
  private int count;
  private long first;
  private long previous;

  DeltaEncoder(int typeBits) {
    spareBits = Long.SIZE - typeBits;
  }

  @Override
  public Encoding encoding() {
    return Encoding.DELTA_BINARY_PACKED;
  }

  @Override
  public void add(Vector values) {
    add(((LongVector) values).values(), values.size());
  }

  /** Adds at least one number. */
  void add(long[] values, int size) {
    int next = 0;
    if (count == 0) {
      first = values[next++];
      previous = first;
    }
    count += size;
    while (next < size) {
      int run = Math.min(size - next, BLOCK - deltaCount);
      long last = previous;
      for (int i = 0; i < run; i++) {
        deltas[deltaCount + i] = (values[next + i] - last) << spareBits >> spareBits;
        last = values[next + i];
      }
      previous = last;
      next += run;
      deltaCount += run;
      if (deltaCount == BLOCK) {
        endBlock();
      }
    }
  }

  @Override
  public int bufferedBytes() {
    return blocks.size();
  }

  @Override
  public void writeTo(ByteWriter page) {
    if (deltaCount > 0) {
      endBlock();
    }
    page.writeVarLong(BLOCK);
    page.writeVarLong(MINIBLOCKS);
    page.writeVarLong(count);
    page.writeZigZag(first);
    page.write(blocks.array(), 0, blocks.size());
    blocks.resize(0);
    count = 0;
  }

  private void endBlock() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < deltaCount; i++) {
      least = Math.min(least, deltas[i]);
    }
    Arrays.fill(deltas, deltaCount, BLOCK, least);
    blocks.writeZigZag(least);
    int widths = blocks.size();
    blocks.writeInt(0);
    for (int start = 0; start < deltaCount; start += MINIBLOCK) {
      long bits = 0;
      for (int i = start; i < start + MINIBLOCK; i++) {
        deltas[i] -= least;
        bits |= deltas[i];
      }
      int width = BitPacking.width(bits);
      blocks.array()[widths++] = (byte) width;
      if (width > 0) {
        BitPacking.pack(deltas, start, start + MINIBLOCK, width, blocks);
      }
    }
    deltaCount = 0;
  }
}
