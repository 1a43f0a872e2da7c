package dev.segue.operators.aggregate;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.ValueCodec;

/**
 * The keys of an aggregate's entries, which are part of the checkpoint format.
 *
 * <p>A group's key is a zero byte, the start and end of its window if it has one, and then its
 * other keys as {@link ValueCodec} writes them. The key of a value that a distinct count has seen
 * is that count's number from one, the group's key with its length, and the value.
 */
final class GroupKeys {
  static final String TABLE = "groups";

  /** Where the other keys start in the key of a group with a window. */
  static final int WINDOW_END = 1 + 2 * Long.BYTES;

  private GroupKeys() {}

  static void begin(ByteWriter key) {
    key.writeByte(0);
  }

  static void beginWindow(ByteWriter key, long start, long end) {
    begin(key);
    key.writeSortable(start);
    key.writeSortable(end);
  }

  static boolean isGroup(byte[] key, int start) {
    return key[start] == 0;
  }
}
