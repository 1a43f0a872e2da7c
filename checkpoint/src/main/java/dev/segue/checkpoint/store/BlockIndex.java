package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;

/** Where a run's blocks start: in its bytes, in its entries, and in the order of keys. */
final class BlockIndex {
  /** Each array has one more place than there are blocks, for the end of the last. */
  private long[] positions = new long[16];

  private int[] firstEntries = new int[16];
  private int[] boundStarts = new int[16];

  /** For each block, a key that is after all those before the block, and not after its first. */
  private ByteWriter bounds = new ByteWriter(64);

  private int size;

  void startBlock(byte[] bound, int start, int length) {
    bounds.write(bound, start, length);
  }

  void endBlock(long position, int entries) {
    if (++size == positions.length) {
      resize(2 * size);
    }
    positions[size] = position;
    firstEntries[size] = entries;
    boundStarts[size] = bounds.size();
  }

  /** Gives up its spare room, once it has all its blocks. */
  void trim() {
    resize(size + 1);
    ByteWriter exact = new ByteWriter(bounds.size());
    exact.write(bounds.array(), 0, bounds.size());
    bounds = exact;
  }

  int size() {
    return size;
  }

  long position(int block) {
    return positions[block];
  }

  int firstEntry(int block) {
    return firstEntries[block];
  }

  int blockOfEntry(int entry) {
    int found = Arrays.binarySearch(firstEntries, entry);
    return found >= 0 ? found : -found - 2;
  }

  /** The only block that can hold a key. */
  int blockOfKey(byte[] key, int start, int length) {
    int low = 0;
    int high = size - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (Arrays.compareUnsigned(
              bounds.array(),
              boundStarts[middle],
              boundStarts[middle + 1],
              key,
              start,
              start + length)
          <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  long memoryBytes() {
    return bounds.size() + (Long.BYTES + 2L * Integer.BYTES) * positions.length;
  }

  private void resize(int length) {
    positions = Arrays.copyOf(positions, length);
    firstEntries = Arrays.copyOf(firstEntries, length);
    boundStarts = Arrays.copyOf(boundStarts, length);
  }
}
