package dev.segue.checkpoint.store;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeySorter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key group on the heap, as a log of entries in flat arrays with an open-addressed index.
 *
 * <p>Every write appends, so the changes of a batch are the log's tail. Replacing or evicting an
 * entry only clears its bit; the room and the index slot come back when the log is next compacted.
 */
public final class MemoryGroup implements GroupStore {
  private static final int BLOCK_BITS = 6;
  private static final int BLOCK = 1 << BLOCK_BITS;
  private static final int LEAST_DATA_BYTES = 256;

  /** After this many additions in one batch, many more are likely. */
  private static final int BUSY_CHANGES = 64;

  private static final int MOST_PREFETCHED_SLOTS = 1 << 18;
  private static final int SLOTS_A_CACHE_LINE = 16;

  /**
   * A used slot holds an entry's number plus one, under the bits of its hash that the mask leaves
   * out.
   */
  private int[] slots = new int[2 * BLOCK];

  private int[] hashes = new int[BLOCK];
  private long[] expiries = new long[BLOCK];
  private int[] keyLengths = new int[BLOCK];
  private int[] starts = new int[BLOCK + 1];
  private byte[] data = new byte[LEAST_DATA_BYTES];

  /** A word for each block, and a bit for each entry. */
  private long[] alive = new long[1];

  private ExpiryTree due = new ExpiryTree(1);

  /** Made by the first scan, and dropped when the entries are renumbered. */
  private @Nullable KeyOrder order;

  private int end;
  private int firstChange;
  private int size;
  private int livingBytes;
  private long latestExpiry = Long.MIN_VALUE;

  /** Stored only so that the compiler keeps the reads. */
  private int prefetched;

  private int scanned;

  private final ByteReader keyView = new ByteReader(data);
  private final ByteReader valueView = new ByteReader(data);

  @Override
  public boolean add(byte[] key, int start, int length, int hash, long expiry) {
    reserve(length);
    int slot = slotOf(key, start, length, hash);
    if (livingEntryAt(slot) >= 0) {
      return false;
    }
    System.arraycopy(key, start, data, starts[end], length);
    append(slot, hash, length, length, expiry);
    if (end - firstChange == BUSY_CHANGES && slots.length <= MOST_PREFETCHED_SLOTS) {
      prefetchSlots();
    }
    return true;
  }

  @Override
  public boolean read(byte[] key, int start, int length, int hash, ByteReader value) {
    int entry = livingEntryAt(slotOf(key, start, length, hash));
    if (entry >= 0) {
      value.reset(data, starts[entry] + length, valueLength(entry));
    }
    return entry >= 0;
  }

  boolean contains(byte[] key, int start, int length, int hash) {
    return livingEntryAt(slotOf(key, start, length, hash)) >= 0;
  }

  @Override
  public long put(
      byte[] key,
      int start,
      int length,
      int hash,
      long expiry,
      byte[] value,
      int valueStart,
      int valueLength) {
    reserve(length + valueLength);
    int slot = slotOf(key, start, length, hash);
    int replaced = livingEntryAt(slot);
    System.arraycopy(key, start, data, starts[end], length);
    System.arraycopy(value, valueStart, data, starts[end] + length, valueLength);
    append(slot, hash, length, length + valueLength, expiry);
    if (replaced < 0) {
      return ABSENT;
    }
    kill(replaced);
    return expiries[replaced];
  }

  @Override
  public void remove(byte[] key, int start, int length, int hash) {
    int entry = livingEntryAt(slotOf(key, start, length, hash));
    if (entry >= 0) {
      kill(entry);
    }
  }

  @Override
  public void evict(long through, KeyValueStore.@Nullable Visitor evicted) {
    if (!due.isDue(through)) {
      return;
    }
    due.sweep(through, block -> evictBlock(block, through, evicted));
    if (size < hashes.length / 16 && hashes.length > 16 * BLOCK) {
      compact(0);
    }
  }

  @Override
  public void forEach(KeyValueStore.Visitor visitor) {
    for (int entry = nextAlive(0); entry < end; entry = nextAlive(entry + 1)) {
      show(entry, visitor);
    }
  }

  @Override
  public void scan(StateKey from, int prefixLength, KeyValueStore.Scanner scanner) {
    seek(from);
    while (advance(from, prefixLength) && scanner.visit(keyView, valueView)) {
      // The scanner does the work.
    }
  }

  /** Starts a scan that {@link #advance} moves. */
  void seek(StateKey from) {
    if (order == null) {
      order = new KeyOrder(this);
    }
    order.seek(from);
  }

  /** Points {@link #key} and {@link #value} at the scan's next entry, if that has the prefix. */
  boolean advance(StateKey from, int prefixLength) {
    int entry = requireNonNull(order).next();
    if (entry == KeyOrder.NO_ENTRY
        || keyLengths[entry] < prefixLength
        || !KeyWords.equal(data, starts[entry], from.array(), from.start(), prefixLength)) {
      return false;
    }
    view(entry);
    scanned = entry;
    return true;
  }

  ByteReader key() {
    return keyView;
  }

  ByteReader value() {
    return valueView;
  }

  long expiry() {
    return expiries[scanned];
  }

  /** How many entries it has numbered, living or dead. */
  int entryCount() {
    return end;
  }

  boolean isAlive(int entry) {
    return (alive[entry >> BLOCK_BITS] & (1L << entry)) != 0;
  }

  /** Sorts the first so many of some entries by their keys, and returns each key's first word. */
  long[] sort(int[] entries, int count) {
    return KeySorter.sort(data, starts, keyLengths, entries, count);
  }

  /** Eight bytes of an entry's key, as {@link KeyWords#head} gives them. */
  private long word(int entry, int offset) {
    return KeyWords.head(data, starts[entry] + offset, keyLengths[entry] - offset);
  }

  int compare(int entry, int other) {
    return compare(entry, data, starts[other], keyLengths[other]);
  }

  int compare(int entry, StateKey key) {
    return compare(entry, key.array(), key.start(), key.length());
  }

  /** Keys are short, so a word at a time is quicker than the library's comparison. */
  private int compare(int entry, byte[] key, int start, int length) {
    for (int offset = 0; offset < Math.min(length, keyLengths[entry]); offset += Long.BYTES) {
      int order =
          Long.compareUnsigned(
              word(entry, offset), KeyWords.head(key, start + offset, length - offset));
      if (order != 0) {
        return order;
      }
    }
    return keyLengths[entry] - length;
  }

  @Override
  public void forEachChange(EntryConsumer consumer) throws IOException {
    forEachFrom(firstChange, consumer);
  }

  /** Visits the living entries from one on. */
  void forEachFrom(int first, EntryConsumer consumer) throws IOException {
    for (int entry = nextAlive(first); entry < end; entry = nextAlive(entry + 1)) {
      consumer.accept(data, starts[entry], keyLengths[entry], valueLength(entry), expiries[entry]);
    }
  }

  @Override
  public void settle() {
    firstChange = end;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long latestExpiry() {
    return latestExpiry;
  }

  @Override
  public long nextExpiry() {
    return due.least(this::leastExpiryIn);
  }

  @Override
  public long memoryBytes() {
    return data.length
        + (long) Integer.BYTES * slots.length
        + (3L * Integer.BYTES + Long.BYTES) * hashes.length;
  }

  @Override
  public void discard() {}

  /** The slot of a key, living or dead, or else the free slot where it belongs. */
  private int slotOf(byte[] key, int start, int length, int hash) {
    int[] index = slots;
    int mask = index.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      int found = index[slot];
      if (found == 0) {
        return slot;
      }
      if (((found ^ hash) & ~mask) == 0) {
        int entry = (found & mask) - 1;
        if (keyLengths[entry] == length
            && KeyWords.equal(data, starts[entry], key, start, length)) {
          return slot;
        }
      }
    }
  }

  /** Reads the index in order, which is far quicker than missing the cache once for each probe. */
  private void prefetchSlots() {
    int sum = prefetched;
    for (int slot = 0; slot < slots.length; slot += SLOTS_A_CACHE_LINE) {
      sum += slots[slot];
    }
    prefetched = sum;
  }

  private int livingEntryAt(int slot) {
    int entry = (slots[slot] & (slots.length - 1)) - 1;
    return entry >= 0 && isAlive(entry) ? entry : -1;
  }

  /** Makes an entry of the bytes that were just copied to the end of the data. */
  private void append(int slot, int hash, int keyLength, int bytes, long expiry) {
    int entry = end++;
    slots[slot] = (hash & -slots.length) | end;
    hashes[entry] = hash;
    expiries[entry] = expiry;
    keyLengths[entry] = keyLength;
    starts[end] = starts[entry] + bytes;
    alive[entry >> BLOCK_BITS] |= 1L << entry;
    due.include(entry >> BLOCK_BITS, expiry);
    size++;
    livingBytes += bytes;
    latestExpiry = Math.max(latestExpiry, expiry);
  }

  private void kill(int entry) {
    alive[entry >> BLOCK_BITS] &= ~(1L << entry);
    size--;
    livingBytes -= starts[entry + 1] - starts[entry];
  }

  private long leastExpiryIn(int block) {
    long least = KeyValueStore.NEVER;
    for (long bits = alive[block]; bits != 0; bits &= bits - 1) {
      least = Math.min(least, expiries[(block << BLOCK_BITS) + Long.numberOfTrailingZeros(bits)]);
    }
    return least;
  }

  private long evictBlock(int block, long through, KeyValueStore.@Nullable Visitor evicted) {
    long leastLeft = KeyValueStore.NEVER;
    for (long bits = alive[block]; bits != 0; bits &= bits - 1) {
      int entry = (block << BLOCK_BITS) + Long.numberOfTrailingZeros(bits);
      if (expiries[entry] > through) {
        leastLeft = Math.min(leastLeft, expiries[entry]);
        continue;
      }
      kill(entry);
      if (evicted != null) {
        show(entry, evicted);
      }
    }
    return leastLeft;
  }

  private void show(int entry, KeyValueStore.Visitor visitor) {
    view(entry);
    visitor.visit(keyView, valueView);
  }

  private void view(int entry) {
    keyView.reset(data, starts[entry], keyLengths[entry]);
    valueView.reset(data, starts[entry] + keyLengths[entry], valueLength(entry));
  }

  private int valueLength(int entry) {
    return starts[entry + 1] - starts[entry] - keyLengths[entry];
  }

  private int nextAlive(int from) {
    return nextWhere(from, 0);
  }

  private int nextDead(int from) {
    return nextWhere(from, -1);
  }

  /** The first entry from one on whose bit, once flipped, is set; or the end. */
  private int nextWhere(int from, long flip) {
    for (int entry = from; entry < end; entry = (entry | (BLOCK - 1)) + 1) {
      long bits = (alive[entry >> BLOCK_BITS] ^ flip) >>> entry;
      if (bits != 0) {
        return Math.min(end, entry + Long.numberOfTrailingZeros(bits));
      }
    }
    return end;
  }

  private void reserve(int bytes) {
    if (end == hashes.length || bytes > data.length - starts[end]) {
      compact(bytes);
    }
  }

  /**
   * Drops the dead entries, and leaves room in proportion to the living, which pays for the next
   * compaction.
   */
  private void compact(int spareBytes) {
    if (size < end) {
      closeGaps();
    }
    long neededBytes = (long) livingBytes + spareBytes;
    if (isBadFit(neededBytes, data.length)) {
      // The data array gets a little extra room, so that the other arrays fill up first.
      data =
          Arrays.copyOf(
              data,
              Math.max(
                  LEAST_DATA_BYTES,
                  ByteWriter.grownSize(livingBytes + livingBytes / 16, neededBytes)));
      keyView.reset(data, 0, 0);
      valueView.reset(data, 0, 0);
    }
    if (isBadFit(size, hashes.length)) {
      resize((2 * size + BLOCK) & -BLOCK);
    }
    reindex();
  }

  private static boolean isBadFit(long needed, int capacity) {
    return needed > capacity * 5L / 8 || needed < capacity / 8;
  }

  private void closeGaps() {
    order = null;
    int kept = 0;
    int keptBytes = 0;
    int keptSettled = 0;
    int from = nextAlive(0);
    while (from < end) {
      int to = nextDead(from);
      int count = to - from;
      int shift = starts[from] - keptBytes;
      int bytes = starts[to] - starts[from];
      System.arraycopy(data, starts[from], data, keptBytes, bytes);
      System.arraycopy(hashes, from, hashes, kept, count);
      System.arraycopy(expiries, from, expiries, kept, count);
      System.arraycopy(keyLengths, from, keyLengths, kept, count);
      for (int offset = 0; offset < count; offset++) {
        starts[kept + offset] = starts[from + offset] - shift;
      }
      keptSettled += Math.max(0, Math.min(to, firstChange) - from);
      kept += count;
      keptBytes += bytes;
      from = nextAlive(to);
    }
    starts[kept] = keptBytes;
    end = kept;
    firstChange = keptSettled;
  }

  private void resize(int capacity) {
    hashes = Arrays.copyOf(hashes, capacity);
    expiries = Arrays.copyOf(expiries, capacity);
    keyLengths = Arrays.copyOf(keyLengths, capacity);
    starts = Arrays.copyOf(starts, capacity + 1);
    alive = new long[capacity >> BLOCK_BITS];
    slots = new int[Integer.highestOneBit(3 * capacity)];
  }

  private void reindex() {
    int[] index = slots;
    int mask = index.length - 1;
    Arrays.fill(index, 0);
    Arrays.fill(alive, 0);
    due = new ExpiryTree(alive.length);
    for (int entry = 0; entry < end; entry++) {
      int slot = hashes[entry] & mask;
      while (index[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      index[slot] = (hashes[entry] & ~mask) | (entry + 1);
      alive[entry >> BLOCK_BITS] |= 1L << entry;
      due.include(entry >> BLOCK_BITS, expiries[entry]);
    }
  }
}
