package dev.segue.spi.bytes;

/**
 * The hash of a key, and the key group that follows from it. Both are part of the checkpoint
 * format.
 */
public final class KeyHash {
  /**
   * The key groups of a query that starts on few cores. A stateful step has at most a task for
   * each.
   */
  public static final int DEFAULT_GROUPS = 128;

  private static final long GOLDEN = 0x9e3779b97f4a7c15L;
  private static final long SCRAMBLE = 0xd6e8feb86659fd93L;

  private KeyHash() {}

  /** The hash of all that a writer holds. */
  public static int of(ByteWriter key) {
    return of(key.array(), 0, key.size());
  }

  public static int of(byte[] key, int start, int length) {
    long hash = (length + 1) * GOLDEN;
    int end = start + length;
    if (length >= Long.BYTES) {
      for (int position = start; position < end - Long.BYTES; position += Long.BYTES) {
        hash = mix(hash, LittleEndian.readLong(key, position));
      }
      hash = mix(hash, LittleEndian.readLong(key, end - Long.BYTES));
    } else {
      hash = mix(hash, KeyWords.head(key, start, length) >>> (Long.SIZE - Byte.SIZE * length));
    }
    return (int) (hash * GOLDEN >>> 32);
  }

  /** Hashes the first so many keys in an array. */
  public static void ofAll(byte[] keys, int[] starts, int[] lengths, int count, int[] hashes) {
    for (int key = 0; key < count; key++) {
      hashes[key] = of(keys, starts[key], lengths[key]);
    }
  }

  /** A hash's group comes from its top bits, which leaves the low ones to hash tables. */
  public static int group(int hash, int groups) {
    return (int) (Integer.toUnsignedLong(hash) * groups >>> Integer.SIZE);
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * SCRAMBLE;
    return product ^ (product >>> 32);
  }
}
