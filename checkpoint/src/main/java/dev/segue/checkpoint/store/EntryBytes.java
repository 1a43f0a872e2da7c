package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeySorter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.StateKey;
import java.util.Arrays;

/**
 * The keys and values of a {@link MemoryGroup}'s entries, one after another. They lie in one array
 * after a compaction, and pages are added to it as they grow. A block of entries is never split
 * between two pages.
 */
final class EntryBytes implements KeySorter.Keys {
  static final int BLOCK_BITS = 6;
  static final int BLOCK = 1 << BLOCK_BITS;
  private static final int LEAST_BYTES = 256;

  /** Where each entry starts, and last where all end, as if there were only one page. */
  private int[] offsets = new int[BLOCK + 1];

  private int[] keyLengths = new int[BLOCK];
  private byte[] lastPage = new byte[LEAST_BYTES];

  /** The offset at which the last page starts. */
  private int lastBase;

  /** For each block, its page and the offset at which that starts. */
  private byte[][] pages = {lastPage};

  private int[] bases = {0};
  private long earlierPagesBytes;

  @Override
  public byte[] array(int entry) {
    return pages[entry >> BLOCK_BITS];
  }

  @Override
  public int start(int entry) {
    return offsets[entry] - bases[entry >> BLOCK_BITS];
  }

  @Override
  public int keyLength(int entry) {
    return keyLengths[entry];
  }

  int valueLength(int entry) {
    return length(entry) - keyLengths[entry];
  }

  int length(int entry) {
    return offsets[entry + 1] - offsets[entry];
  }

  boolean hasKey(int entry, byte[] key, int start, int length) {
    return keyLengths[entry] == length
        && KeyWords.equal(array(entry), start(entry), key, start, length);
  }

  boolean keyStartsWith(int entry, StateKey key, int length) {
    return keyLengths[entry] >= length
        && KeyWords.equal(array(entry), start(entry), key.array(), key.start(), length);
  }

  int compare(int entry, int other) {
    return KeyWords.compare(
        array(entry),
        start(entry),
        keyLengths[entry],
        array(other),
        start(other),
        keyLengths[other]);
  }

  int compare(int entry, StateKey key) {
    return KeyWords.compare(
        array(entry), start(entry), keyLengths[entry], key.array(), key.start(), key.length());
  }

  /** The offset at which its room ends. */
  int capacity() {
    return lastBase + lastPage.length;
  }

  /** The bytes that are free for the next entry. */
  int room(int next) {
    return capacity() - offsets[next];
  }

  long heldBytes() {
    return earlierPagesBytes + lastPage.length;
  }

  /** Starts the next entry. */
  void writeKey(int next, byte[] key, int start, int length) {
    System.arraycopy(key, start, lastPage, offsets[next] - lastBase, length);
    keyLengths[next] = length;
    offsets[next + 1] = offsets[next] + length;
  }

  /** Adds a value to the entry whose key was just written. */
  void writeValue(int entry, byte[] value, int start, int length) {
    System.arraycopy(value, start, lastPage, offsets[entry + 1] - lastBase, length);
    offsets[entry + 1] += length;
  }

  /** Replaces an entry's value with one of the same length. */
  void overwriteValue(int entry, byte[] value, int start) {
    System.arraycopy(
        value, start, array(entry), start(entry) + keyLengths[entry], valueLength(entry));
  }

  /** Makes room for the next entry. The others of its block move to the new page. */
  void addPage(int next, int bytes) {
    int base = offsets[next & -BLOCK];
    int moved = offsets[next] - base;
    long wanted = (long) base + Math.max(2L * moved + bytes, capacity() / 4);
    byte[] page = new byte[ByteWriter.grownSize(0, wanted) - base];
    System.arraycopy(lastPage, base - lastBase, page, 0, moved);
    earlierPagesBytes += base == lastBase ? 0 : lastPage.length;
    setLastPage(next >> BLOCK_BITS, page, base);
  }

  /** Sets how many entries it has room for, which is a number of whole blocks. */
  void resize(int entries) {
    int blocks = Math.min(pages.length, entries >> BLOCK_BITS);
    offsets = Arrays.copyOf(offsets, entries + 1);
    keyLengths = Arrays.copyOf(keyLengths, entries);
    pages = Arrays.copyOf(pages, entries >> BLOCK_BITS);
    bases = Arrays.copyOf(bases, pages.length);
    setLastPage(blocks, lastPage, lastBase);
  }

  /**
   * The array that a compaction moves entries to. It is their own, if that is alone and of the
   * size.
   */
  byte[] targetOf(int capacity) {
    int size = Math.max(LEAST_BYTES, capacity);
    return earlierPagesBytes == 0 && size == lastPage.length ? lastPage : new byte[size];
  }

  /**
   * Moves some entries of one block to lower numbers and a place in the target, and returns their
   * bytes.
   */
  int move(int from, int to, int newFrom, byte[] target, int position) {
    int bytes = offsets[to] - offsets[from];
    int shift = offsets[from] - position;
    System.arraycopy(array(from), start(from), target, position, bytes);
    for (int index = 0; index < to - from; index++) {
      offsets[newFrom + index] = offsets[from + index] - shift;
      keyLengths[newFrom + index] = keyLengths[from + index];
    }
    return bytes;
  }

  /** Ends a compaction, which has moved so many entries and bytes. */
  void endMoves(int entries, byte[] target, int bytes) {
    offsets[entries] = bytes;
    earlierPagesBytes = 0;
    setLastPage(0, target, 0);
  }

  private void setLastPage(int firstBlock, byte[] page, int base) {
    lastPage = page;
    lastBase = base;
    Arrays.fill(pages, firstBlock, pages.length, page);
    Arrays.fill(bases, firstBlock, bases.length, base);
  }
}
