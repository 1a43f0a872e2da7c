package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.StateKey;
import java.util.Arrays;

/** A place among entries that are in the order of their keys. It starts before the first. */
abstract class EntryCursor {
  /** Holds the current key, and its value after it. */
  byte[] bytes = {};

  int keyStart;
  int keyLength;
  int valueLength;
  long expiry;

  /** The key's first word, which decides most comparisons. */
  private long head;

  /** Moves to the next entry, if there is one. */
  abstract boolean next();

  /** A cursor over a group on the heap, from a key on, while the keys share a prefix with that. */
  static EntryCursor over(MemoryGroup group, StateKey from, int prefixLength) {
    group.seek(from);
    return new EntryCursor() {
      @Override
      boolean next() {
        boolean found = group.advance(from, prefixLength);
        if (found) {
          ByteReader key = group.key();
          moveTo(
              key.array(),
              key.position(),
              key.remaining(),
              group.value().remaining(),
              group.expiry());
        }
        return found;
      }
    };
  }

  final void moveTo(byte[] array, int start, int keyBytes, int valueBytes, long expires) {
    bytes = array;
    keyStart = start;
    keyLength = keyBytes;
    valueLength = valueBytes;
    expiry = expires;
    head = KeyWords.head(array, start, keyBytes);
  }

  final int compareTo(EntryCursor other) {
    return compareTo(other.bytes, other.keyStart, other.keyLength, other.head);
  }

  final int compareTo(byte[] key, int start, int length, long keyHead) {
    return head != keyHead
        ? Long.compareUnsigned(head, keyHead)
        : Arrays.compareUnsigned(bytes, keyStart, keyStart + keyLength, key, start, start + length);
  }

  final boolean startsWith(StateKey key, int length) {
    return keyLength >= length
        && Arrays.equals(
            bytes, keyStart, keyStart + length, key.array(), key.start(), key.start() + length);
  }

  final void view(ByteReader key, ByteReader value) {
    key.reset(bytes, keyStart, keyLength);
    value.reset(bytes, keyStart + keyLength, valueLength);
  }
}
