package dev.segue.spi.bytes;

import java.util.Arrays;

/** Gives distinct byte strings the numbers 0, 1, 2 and so on. It is flat and open-addressed. */
public final class KeyTable {
  private static final int PREFETCHED_KEYS = 128;
  private static final int MOST_CACHED_KEYS = 1024;

  /** Each used slot holds a hash above an id plus one, so that a probe rarely reads a key. */
  private long[] slots;

  private int[] offsets;
  private final ByteWriter keys;
  private int size;

  public KeyTable(int expectedKeys) {
    int capacity = Math.max(8, expectedKeys);
    slots = new long[Integer.highestOneBit(capacity) * 4];
    offsets = new int[capacity + 1];
    keys = new ByteWriter(capacity * 8);
  }

  public int size() {
    return size;
  }

  /** The id of a key, or -1. The hash is the key's {@link KeyHash}. */
  public int find(byte[] key, int start, int length, int hash) {
    return (int) slots[slotOf(key, start, length, hash)] - 1;
  }

  /** The id of all that a writer holds, or -1. */
  public int find(ByteWriter key) {
    return find(key.array(), 0, key.size(), KeyHash.of(key));
  }

  /** The id of a key. A new key gets the former {@link #size}. */
  public int add(byte[] key, int start, int length, int hash) {
    int slot = slotOf(key, start, length, hash);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, offsets.length * 2);
    }
    keys.write(key, start, length);
    offsets[++size] = keys.size();
    slots[slot] = (long) hash << 32 | size;
    if (size * 2 > slots.length) {
      grow();
    }
    return size - 1;
  }

  /** As {@link #add(byte[], int, int, int)}, for all that a writer holds. */
  public int add(ByteWriter key) {
    return add(key.array(), 0, key.size(), KeyHash.of(key));
  }

  /** As {@link #add(byte[], int, int, int)}, for the first so many keys in an array. */
  public void addAll(byte[] data, int[] starts, int[] lengths, int[] hashes, int count, int[] ids) {
    for (int from = 0; from < count; from += PREFETCHED_KEYS) {
      int to = Math.min(count, from + PREFETCHED_KEYS);
      if (size > MOST_CACHED_KEYS) {
        prefetch(hashes, from, to, ids);
      }
      for (int key = from; key < to; key++) {
        ids[key] = add(data, starts[key], lengths[key], hashes[key]);
      }
    }
  }

  /**
   * Reads what the probes for some hashes will. With no branch between them, these reads miss the
   * cache together, where the probes would wait for one after another.
   */
  private void prefetch(int[] hashes, int from, int to, int[] scratch) {
    int mask = slots.length - 1;
    for (int key = from; key < to; key++) {
      scratch[key] = (int) slots[hashes[key] & mask];
    }
    for (int key = from; key < to; key++) {
      scratch[key] = offsets[scratch[key]];
    }
    byte[] data = keys.array();
    for (int key = from; key < to; key++) {
      scratch[key] = data[Math.max(0, scratch[key] - 1)];
    }
  }

  /** The array that holds all keys, which the next {@link #add} may replace. */
  public byte[] data() {
    return keys.array();
  }

  public int start(int id) {
    return offsets[id];
  }

  public int length(int id) {
    return offsets[id + 1] - offsets[id];
  }

  /** The bytes of all keys together. */
  public int keyBytes() {
    return keys.size();
  }

  public void clear() {
    Arrays.fill(slots, 0);
    keys.resize(0);
    size = 0;
  }

  private int slotOf(byte[] key, int start, int length, int hash) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long found = slots[slot];
      if (found == 0) {
        return slot;
      }
      int id = (int) found - 1;
      if ((int) (found >>> 32) == hash
          && length(id) == length
          && KeyWords.equal(keys.array(), offsets[id], key, start, length)) {
        return slot;
      }
    }
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 2];
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }
}
