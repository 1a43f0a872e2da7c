package dev.segue.spi.state;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one state table in one key group, for one thread. Changes commit with the batch.
 * An entry lives until it is deleted, or until the watermark reaches its expiry.
 */
public interface KeyValueStore {
  /** The expiry of an entry that no watermark evicts. */
  long NEVER = Long.MAX_VALUE;

  /** The watermark of a query's finish, which closes all that any watermark could. */
  long FINISH = NEVER - 1;

  /** A key's value, which is valid until the next call; or null. */
  @Nullable ByteReader get(StateKey key);

  /** Hints that the keys with some of these hashes are about to be looked up. */
  default void prefetch(int[] hashes, int from, int to) {}

  /** Adds or replaces an entry. */
  void put(StateKey key, ByteWriter value, long expiry);

  /**
   * Adds an entry whose key is known not to be there. That is quicker than a put, above all if only
   * scans will find it.
   */
  default void putNew(ByteWriter key, ByteWriter value, long expiry) {
    put(new StateKey().wrap(key), value, expiry);
  }

  /** Adds a key with an empty value, unless it is there. Returns whether it was added. */
  boolean add(StateKey key, long expiry);

  /** Removes a key, if it is there. */
  void delete(StateKey key);

  /**
   * Visits entries in the order of their keys' bytes, until the scanner stops. The cost follows the
   * number of entries visited.
   *
   * @param from the least key
   * @param prefixLength how many of its first bytes every visited key shares
   */
  void scan(StateKey from, int prefixLength, Scanner scanner);

  /**
   * A time that no entry's expiry is after. It lets a step skip a search that could find nothing.
   */
  default long latestExpiry() {
    return NEVER;
  }

  /** Visits every entry, in no particular order. */
  void forEach(Visitor visitor);

  /**
   * Removes the entries that the batch's watermark has reached, at a cost that follows their
   * number. The engine does this after {@code onWatermark}, unless the operator has. Later puts
   * must expire after that watermark.
   *
   * @param evicted sees them, in no particular order
   */
  void evict(@Nullable Visitor evicted);

  /** Sees entries. It must not change the table, or keep the readers. */
  @FunctionalInterface
  interface Visitor {
    void visit(ByteReader key, ByteReader value);
  }

  /** Sees entries in order. It must not change the table, or keep the readers. */
  @FunctionalInterface
  interface Scanner {
    /** Returns whether to go on. */
    boolean visit(ByteReader key, ByteReader value);
  }
}
