package dev.segue.operators.aggregate.slice;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;

/**
 * What a key's last closed window leaves for the next. Its slices are in two parts. Each slice of
 * the <em>front</em> knows its <em>suffix</em>, which combines those after it in that part, so it
 * can leave at no cost. Slices enter the <em>back</em>.
 */
final class SweepState {
  /** The accumulators of no slice. */
  static final byte[] NONE = {};

  /** Stands for a slice's number where there is none. */
  static final long NO_SLICE = Long.MIN_VALUE;

  final long[] distinctCounts;

  /** The latest slice that has entered. */
  long lastSlice = NO_SLICE;

  /** The first slice of the back. Without one, the next window combines all its slices anew. */
  long frontEnd = NO_SLICE;

  byte[] front = NONE;
  byte[] back = NONE;

  SweepState(int counts) {
    distinctCounts = new long[counts];
  }

  /** Copies the last slice, which follows the distinct counts. It drops the front and the back. */
  static void writeUncombined(ByteReader in, ByteWriter out) {
    SweepState state = new SweepState(0);
    state.lastSlice = in.readZigZag();
    state.write(out);
  }

  /** Adds some written distinct counts. */
  void addCounts(ByteReader in) {
    for (int count = 0; count < distinctCounts.length; count++) {
      distinctCounts[count] += in.readVarLong();
    }
  }

  boolean hasCounts() {
    for (long count : distinctCounts) {
      if (count != 0) {
        return true;
      }
    }
    return false;
  }

  private void writeCounts(ByteWriter out) {
    for (long count : distinctCounts) {
      out.writeVarLong(count);
    }
  }

  void read(ByteReader in) {
    addCounts(in);
    lastSlice = in.readZigZag();
    if (in.hasMore()) {
      frontEnd = in.readZigZag();
      front = in.readSized();
      back = in.copyRemaining();
    }
  }

  void write(ByteWriter out) {
    writeCounts(out);
    out.writeZigZag(lastSlice);
    if (frontEnd != NO_SLICE) {
      out.writeZigZag(frontEnd);
      out.writeSized(front, 0, front.length);
      out.write(back);
    }
  }
}
