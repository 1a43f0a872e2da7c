package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.bytes.LittleEndian;

/**
 * Rules out most keys that were never added. A key's bits lie in one word, so a test reads memory
 * once.
 */
final class BloomFilter {
  /** This lets about one absent key in a hundred through. */
  private static final int BITS_A_KEY = 12;

  /** The length is a multiple of this, so that it can be halved several times. */
  private static final int GRAIN = 32;

  private static final long MULTIPLIER = 0xff51afd7ed558ccdL;

  private long[] words;

  BloomFilter(int keys) {
    words = new long[(int) ((long) keys * BITS_A_KEY / Long.SIZE + GRAIN) & -GRAIN];
  }

  /**
   * The keys of a group share the top bits of their {@link KeyHash}, which leaves it too few for a
   * filter.
   */
  static long hash(byte[] key, int start, int length) {
    long hash = length;
    int end = start + length;
    for (int position = start; position < end - Long.BYTES; position += Long.BYTES) {
      hash = mix(hash ^ LittleEndian.readLong(key, position));
    }
    long last =
        length >= Long.BYTES
            ? LittleEndian.readLong(key, end - Long.BYTES)
            : KeyWords.head(key, start, length);
    return mix(mix(mix(hash) ^ last));
  }

  void add(long hash) {
    words[wordOf(hash)] |= bitsOf(hash);
  }

  boolean mayHold(long hash) {
    long bits = bitsOf(hash);
    return (words[wordOf(hash)] & bits) == bits;
  }

  /** Gives up half its memory, if it can, and lets more absent keys through. */
  boolean halve() {
    if (words.length % 2 != 0) {
      return false;
    }
    long[] halved = new long[words.length / 2];
    for (int word = 0; word < halved.length; word++) {
      halved[word] = words[2 * word] | words[2 * word + 1];
    }
    words = halved;
    return true;
  }

  /** Gives up the room that it was given for keys that never came. */
  void shrinkTo(int keys) {
    while (Byte.SIZE * memoryBytes() >= 2L * BITS_A_KEY * keys && halve()) {
      // The condition does the work.
    }
  }

  long memoryBytes() {
    return (long) Long.BYTES * words.length;
  }

  private int wordOf(long hash) {
    return (int) ((hash >>> Integer.SIZE) * words.length >>> Integer.SIZE);
  }

  private static long bitsOf(long hash) {
    return 1L << hash
        | 1L << (hash >>> 6)
        | 1L << (hash >>> 12)
        | 1L << (hash >>> 18)
        | 1L << (hash >>> 24);
  }

  private static long mix(long word) {
    long product = (word ^ word >>> 29) * MULTIPLIER;
    return product ^ product >>> 32;
  }
}
