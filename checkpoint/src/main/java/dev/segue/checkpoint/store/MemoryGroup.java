package dev.segue.checkpoint.store;

import static dev.segue.checkpoint.store.EntryBytes.BLOCK;
import static dev.segue.checkpoint.store.EntryBytes.BLOCK_BITS;
import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key group on the heap, as a log of entries in flat arrays with an open-addressed index.
 *
 * <p>A write appends, unless it can overwrite a value of the same length and expiry. Replacing or
 * evicting an entry only clears its bit; the room and the index slot come back when the log is next
 * compacted.
 */
public final class MemoryGroup implements GroupStore {

  private static final int LEAST_PAGED_BYTES = 1 << 17;

  /** After this many additions in one batch, many more are likely. */
  private static final int BUSY_CHANGES = 64;

  private static final int MOST_PREFETCHED_SLOTS = 1 << 18;
  private static final byte[] NO_BYTES = {};

  /**
   * A used slot holds an entry's number plus one, under the bits of its hash that the mask leaves
   * out.
   */
  private int[] slots = new int[2 * BLOCK];

  private int[] hashes = new int[BLOCK];
  private long[] expiries = new long[BLOCK];
  private final EntryBytes data = new EntryBytes();

  /** A word for each block, and a bit for each entry. */
  private long[] alive = new long[1];

  private ExpiryTree due = new ExpiryTree(1);

  /** Made by the first scan, and dropped when the entries are renumbered. */
  private @Nullable KeyOrder order;

  private int end;

  /** The entries from this one on have no hash or slot, until a key is looked up. */
  private int indexed;

  private final Changes changes = new Changes();
  private int size;
  private int livingBytes;
  private long latestExpiry = Long.MIN_VALUE;

  private final Prefetcher prefetcher = new Prefetcher();
  private int scanned;

  private final ByteReader keyView = new ByteReader(NO_BYTES);
  private final ByteReader valueView = new ByteReader(NO_BYTES);

  @Override
  public boolean add(byte[] key, int start, int length, int hash, long expiry) {
    reserve(length);
    int slot = slotOf(key, start, length, hash);
    if (livingEntryAt(slot) >= 0) {
      return false;
    }
    data.writeKey(end, key, start, length);
    append(slot, hash, length, expiry);
    if (end - changes.firstAppended() == BUSY_CHANGES && slots.length <= MOST_PREFETCHED_SLOTS) {
      prefetcher.readAll(slots);
    }
    return true;
  }

  @Override
  public boolean read(byte[] key, int start, int length, int hash, ByteReader value) {
    int entry = livingEntryAt(slotOf(key, start, length, hash));
    if (entry >= 0) {
      value.reset(data.array(entry), data.start(entry) + length, data.length(entry) - length);
    }
    return entry >= 0;
  }

  @Override
  public void prefetch(int[] keyHashes, int from, int to) {
    if (end > 0) {
      prefetcher.readProbed(slots, data, expiries, keyHashes, from, to);
    }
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
    if (replaced >= 0) {
      changes.replace(replaced);
      if (expiries[replaced] == expiry && data.valueLength(replaced) == valueLength) {
        data.overwriteValue(replaced, value, valueStart);
        return expiry;
      }
    }
    data.writeKey(end, key, start, length);
    data.writeValue(end, value, valueStart, valueLength);
    append(slot, hash, length + valueLength, expiry);
    if (replaced < 0) {
      return ABSENT;
    }
    kill(replaced);
    return expiries[replaced];
  }

  @Override
  public void putNew(ByteWriter key, ByteWriter value, long expiry) {
    reserve(key.size() + value.size());
    data.writeKey(end, key.array(), 0, key.size());
    data.writeValue(end, value.array(), 0, value.size());
    append(key.size() + value.size(), expiry);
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
      order = new KeyOrder(this, data);
    }
    order.seek(from);
  }

  /** Points {@link #key} and {@link #value} at the scan's next entry, if that has the prefix. */
  boolean advance(StateKey from, int prefixLength) {
    int entry = requireNonNull(order).next();
    if (entry == KeyOrder.NO_ENTRY || !data.keyStartsWith(entry, from, prefixLength)) {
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
    return EntryBits.isSet(alive, entry);
  }

  @Override
  public void forEachChange(EntryConsumer consumer) throws IOException {
    for (int entry = changes.nextOverwritten(0);
        entry >= 0;
        entry = changes.nextOverwritten(entry + 1)) {
      if (isAlive(entry)) {
        give(entry, consumer);
      }
    }
    forEachFrom(changes.firstAppended(), consumer);
  }

  /** Visits the living entries from one on. */
  void forEachFrom(int first, EntryConsumer consumer) throws IOException {
    for (int entry = nextAlive(first); entry < end; entry = nextAlive(entry + 1)) {
      give(entry, consumer);
    }
  }

  private void give(int entry, EntryConsumer consumer) throws IOException {
    consumer.accept(
        data.array(entry),
        data.start(entry),
        data.keyLength(entry),
        data.valueLength(entry),
        expiries[entry]);
  }

  @Override
  public long rewrites() {
    return changes.rewrites();
  }

  @Override
  public void settle() {
    changes.settle(end);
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
    return data.heldBytes()
        + (long) Integer.BYTES * slots.length
        + (3L * Integer.BYTES + Long.BYTES) * hashes.length;
  }

  @Override
  public void discard() {}

  /** The slot of a key, living or dead, or else the free slot where it belongs. */
  private int slotOf(byte[] key, int start, int length, int hash) {
    if (indexed < end) {
      indexRest();
    }
    return probe(key, start, length, hash);
  }

  private int probe(byte[] key, int start, int length, int hash) {
    int[] index = slots;
    int mask = index.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      int found = index[slot];
      if (found == 0) {
        return slot;
      }
      if (((found ^ hash) & ~mask) == 0) {
        int entry = (found & mask) - 1;
        if (data.hasKey(entry, key, start, length)) {
          return slot;
        }
      }
    }
  }

  private int livingEntryAt(int slot) {
    int entry = (slots[slot] & (slots.length - 1)) - 1;
    return entry >= 0 && isAlive(entry) ? entry : -1;
  }

  private void append(int slot, int hash, int bytes, long expiry) {
    hashes[indexed++] = hash;
    slots[slot] = (hash & -slots.length) | indexed;
    append(bytes, expiry);
  }

  /** Makes an entry of the bytes that were just copied to the end of the data. */
  private void append(int bytes, long expiry) {
    int entry = end++;
    expiries[entry] = expiry;

    alive[entry >> BLOCK_BITS] |= 1L << entry;
    due.include(entry >> BLOCK_BITS, expiry);
    size++;
    livingBytes += bytes;
    latestExpiry = Math.max(latestExpiry, expiry);
  }

  private void kill(int entry) {
    alive[entry >> BLOCK_BITS] &= ~(1L << entry);
    size--;
    livingBytes -= data.length(entry);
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
    byte[] array = data.array(entry);
    int start = data.start(entry);
    keyView.reset(array, start, data.keyLength(entry));
    valueView.reset(array, start + data.keyLength(entry), data.valueLength(entry));
  }

  private int nextAlive(int from) {
    return EntryBits.nextSet(alive, from, end);
  }

  private void reserve(int bytes) {
    if (end == hashes.length || bytes > data.room(end)) {
      makeRoom(bytes);
    }
  }

  /**
   * A large group whose entries are mostly alive grows around them, which leaves less garbage than
   * a move.
   */
  private void makeRoom(int bytes) {
    boolean isMostlyAlive =
        end == hashes.length
            ? isCrowded(size, end)
            : isCrowded((long) livingBytes + bytes, data.capacity());
    if (!isMostlyAlive || data.capacity() < LEAST_PAGED_BYTES) {
      compact(bytes);
      return;
    }
    if (end == hashes.length) {
      resize();
      reindex();
    }
    if (bytes > data.room(end)) {
      data.addPage(end, bytes);
    }
  }

  /**
   * Drops the dead entries, and leaves room in proportion to the living, which pays for the next
   * compaction.
   */
  private void compact(int spareBytes) {
    long neededBytes = (long) livingBytes + spareBytes;
    int capacity = data.capacity();
    if (isBadFit(neededBytes, capacity)) {
      // The bytes get a little extra room, so that the other arrays fill up first.
      capacity = ByteWriter.grownSize(livingBytes + livingBytes / 16, neededBytes);
    }
    closeGaps(data.targetOf(capacity));
    keyView.reset(NO_BYTES, 0, 0);
    valueView.reset(NO_BYTES, 0, 0);
    if (isBadFit(size, hashes.length)) {
      resize();
    }
    EntryBits.setFirst(alive, end);
    reindex();
  }

  private static boolean isCrowded(long needed, int capacity) {
    return needed > capacity * 5L / 8;
  }

  private static boolean isBadFit(long needed, int capacity) {
    return isCrowded(needed, capacity) || needed < capacity / 8;
  }

  private void closeGaps(byte[] target) {
    if (size < end) {
      order = null;
    }
    int kept = 0;
    int keptBytes = 0;
    int keptIndexed = 0;
    int from = nextAlive(0);
    while (from < end) {
      int to = EntryBits.endOfRun(alive, from);
      keptBytes += data.move(from, to, kept, target, keptBytes);
      System.arraycopy(hashes, from, hashes, kept, to - from);
      System.arraycopy(expiries, from, expiries, kept, to - from);
      keptIndexed += Math.max(0, Math.min(to, indexed) - from);
      kept += to - from;
      from = nextAlive(to);
    }
    data.endMoves(kept, target, keptBytes);
    end = kept;
    changes.renumber(alive);
    indexed = keptIndexed;
  }

  /** Makes room for as many entries again as are alive. */
  private void resize() {
    int capacity = (2 * size + BLOCK) & -BLOCK;
    hashes = Arrays.copyOf(hashes, capacity);
    expiries = Arrays.copyOf(expiries, capacity);
    data.resize(capacity);
    alive = Arrays.copyOf(alive, capacity >> BLOCK_BITS);
    slots = new int[Integer.highestOneBit(3 * capacity)];
  }

  private void reindex() {
    Arrays.fill(slots, 0);
    due = new ExpiryTree(alive.length);
    for (int block = 0; block < alive.length; block++) {
      due.include(block, leastExpiryIn(block));
    }
    index();
  }

  private void indexRest() {
    for (; indexed < end; indexed++) {
      if (isAlive(indexed)) {
        byte[] key = data.array(indexed);
        int hash = KeyHash.of(key, data.start(indexed), data.keyLength(indexed));
        hashes[indexed] = hash;
        slots[probe(key, data.start(indexed), data.keyLength(indexed), hash)] =
            (hash & -slots.length) | (indexed + 1);
      }
    }
  }

  /** Gives slots to all the living entries that have a hash. */
  private void index() {
    int[] index = slots;
    int mask = index.length - 1;
    for (int entry = 0; entry < indexed; entry++) {
      if (isAlive(entry)) {
        int slot = hashes[entry] & mask;
        while (index[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        index[slot] = (hashes[entry] & ~mask) | (entry + 1);
      }
    }
  }
}
