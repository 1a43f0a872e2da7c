package dev.segue.formats.json;

import dev.segue.formats.text.WordSearch;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one object of a schema has met, by their bytes. Its size is fixed, so input with
 * endless names cannot fill the heap.
 */
final class KeyCache {
  private static final int MOST_PROBES = 32;
  private static final int LONGEST_KEY = 1024;
  private static final long SCRAMBLE = 0x9e37_79b9_7f4a_7c15L;

  private final @Nullable JsonKey[] slots;

  KeyCache(int fields) {
    slots = new JsonKey[Math.max(1024, 8 * Integer.highestOneBit(fields))];
  }

  @Nullable JsonKey find(byte[] bytes, int start, int end) {
    long head = WordSearch.head(bytes, start, end);
    long tail = JsonKey.tail(bytes, start, end);
    int hash = hash(head, tail, end - start);
    for (int probe = 0; probe < MOST_PROBES; probe++) {
      JsonKey key = slots[(hash + probe) & (slots.length - 1)];
      if (key == null || key.isSpelled(head, tail, bytes, start, end)) {
        return key;
      }
    }
    return null;
  }

  /** Keeps a key if there is room, and says whether it did. */
  boolean add(JsonKey key, byte[] bytes, int start, int end) {
    int hash =
        hash(WordSearch.head(bytes, start, end), JsonKey.tail(bytes, start, end), end - start);
    for (int probe = 0; probe < MOST_PROBES && key.length() <= LONGEST_KEY; probe++) {
      int slot = (hash + probe) & (slots.length - 1);
      if (slots[slot] == null) {
        slots[slot] = key;
        return true;
      }
    }
    return false;
  }

  private static int hash(long head, long tail, int length) {
    long mixed = head * SCRAMBLE + tail + length;
    return (int) (((mixed ^ (mixed >>> 32)) * SCRAMBLE) >>> 40);
  }
}
