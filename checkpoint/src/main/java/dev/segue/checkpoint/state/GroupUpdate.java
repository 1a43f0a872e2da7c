package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.EntryConsumer;
import dev.segue.checkpoint.store.GroupStore;
import dev.segue.checkpoint.store.MemoryGroup;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One batch's work on one key group of a table. */
final class GroupUpdate implements KeyValueStore {
  /** The expiry that a deleted key is logged with. Every watermark has reached it. */
  private static final long DELETED = Long.MIN_VALUE;

  private final GroupStore whole;
  private final GroupStore store;
  private final long evictThrough;
  private final ByteReader found = new ByteReader(new byte[0]);

  /**
   * Keys that were deleted, or whose expiry was brought forward to this batch. If they were not
   * logged, their older versions would come back at the next load.
   */
  private @Nullable MemoryGroup tombstones;

  private boolean hasEvicted;
  private long updated;
  private long removed;

  GroupUpdate(GroupStore store, long evictThrough) {
    whole = store;
    this.store = store.direct();
    this.evictThrough = evictThrough;
  }

  @Override
  public @Nullable ByteReader get(StateKey key) {
    return store.read(key.array(), key.start(), key.length(), key.hash(), found) ? found : null;
  }

  @Override
  public void prefetch(int[] hashes, int from, int to) {
    store.prefetch(hashes, from, to);
  }

  @Override
  public void put(StateKey key, ByteWriter value, long expiry) {
    requireEvictable(expiry);
    long formerExpiry =
        store.put(
            key.array(),
            key.start(),
            key.length(),
            key.hash(),
            expiry,
            value.array(),
            0,
            value.size());
    if (expiry <= evictThrough && evictThrough < formerExpiry) {
      bury(key);
    }
    updated++;
  }

  @Override
  public void putNew(ByteWriter key, ByteWriter value, long expiry) {
    requireEvictable(expiry);
    store.putNew(key, value, expiry);
    updated++;
  }

  @Override
  public boolean add(StateKey key, long expiry) {
    boolean isNew = store.add(key.array(), key.start(), key.length(), key.hash(), expiry);
    if (isNew) {
      updated++;
    }
    return isNew;
  }

  @Override
  public void delete(StateKey key) {
    long before = store.size();
    store.remove(key.array(), key.start(), key.length(), key.hash());
    if (store.size() < before) {
      bury(key);
      removed++;
    }
  }

  @Override
  public void scan(StateKey from, int prefixLength, Scanner scanner) {
    store.scan(from, prefixLength, scanner);
  }

  @Override
  public long latestExpiry() {
    return store.latestExpiry();
  }

  @Override
  public void forEach(Visitor visitor) {
    store.forEach(visitor);
  }

  @Override
  public void evict(@Nullable Visitor evicted) {
    long before = store.size();
    store.evict(evictThrough, evicted);
    removed += before - store.size();
    hasEvicted = true;
  }

  /** Logs what is left of the batch's changes after its eviction. */
  void finish(EntryConsumer changelog) throws IOException {
    if (!hasEvicted) {
      evict(null);
    }
    if (tombstones != null) {
      tombstones.forEachChange(changelog);
    }
    store.forEachChange(changelog);
    updated -= store.rewrites();
    whole.settle();
    whole.rest();
  }

  boolean hasChanged() {
    return updated > 0 || removed > 0;
  }

  long updated() {
    return updated;
  }

  long removed() {
    return removed;
  }

  private void requireEvictable(long expiry) {
    if (hasEvicted && expiry <= evictThrough) {
      throw new IllegalStateException("an entry put after eviction has already expired");
    }
  }

  private void bury(StateKey key) {
    if (tombstones == null) {
      tombstones = new MemoryGroup();
    }
    tombstones.add(key.array(), key.start(), key.length(), key.hash(), DELETED);
  }
}
