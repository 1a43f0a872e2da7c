package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one key group between batches. It remembers which of them are yet to be logged.
 */
public interface GroupStore {
  /** What {@link #put} returns for a new key. */
  long ABSENT = Long.MIN_VALUE;

  /** Adds a key with an empty value, unless it is there. */
  boolean add(byte[] key, int start, int length, int hash, long expiry);

  /** Points a reader at a key's value, if there is one. */
  boolean read(byte[] key, int start, int length, int hash, ByteReader value);

  /** As {@link KeyValueStore#prefetch}. */
  default void prefetch(int[] hashes, int from, int to) {}

  /** Adds or replaces an entry, and returns the expiry that it had. */
  long put(
      byte[] key,
      int start,
      int length,
      int hash,
      long expiry,
      byte[] value,
      int valueStart,
      int valueLength);

  /** Adds an entry whose key is not there. */
  default void putNew(ByteWriter key, ByteWriter value, long expiry) {
    put(key.array(), 0, key.size(), KeyHash.of(key), expiry, value.array(), 0, value.size());
  }

  /** Removes a key, if it is there. This is not a change to log. */
  void remove(byte[] key, int start, int length, int hash);

  /** Removes the entries that expire at or before a time. */
  void evict(long through, KeyValueStore.@Nullable Visitor evicted);

  void forEach(KeyValueStore.Visitor visitor);

  /** As {@link KeyValueStore#scan}. */
  void scan(StateKey from, int prefixLength, KeyValueStore.Scanner scanner);

  /** Visits the living entries that were written since {@link #settle}. */
  void forEachChange(EntryConsumer consumer) throws IOException;

  /** How many puts since {@link #settle} replaced a value that was written since then too. */
  long rewrites();

  /** Notes that the files hold every change so far. */
  void settle();

  /** Notes that the batch is done with it, and has settled it. It may give heap back. */
  default void rest() {}

  /** Whether it must {@link #rest} even after a batch that has not changed it. */
  default boolean needsRest() {
    return false;
  }

  /** What to read and write until it is next settled: itself, or a part that holds everything. */
  default GroupStore direct() {
    return this;
  }

  /** Whether it can still be read. If not, it is loaded again. */
  default boolean isIntact() {
    return true;
  }

  long size();

  /** As {@link KeyValueStore#latestExpiry}. */
  long latestExpiry();

  /** The least expiry of its entries, or {@code NEVER}. It is asked only once it is settled. */
  long nextExpiry();

  /** The heap that it holds. */
  long memoryBytes();

  /** Frees what it holds outside the heap. It is not used again. */
  void discard();
}
