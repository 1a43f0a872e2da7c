package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.io.IOException;

/** Steps through a chunk of entries, as state files and runs on disk both hold them. */
public final class EntryReader {
  private final ByteReader in = new ByteReader(new byte[0]);
  private int keyStart;
  private int keyLength;
  private int valueLength;
  private long expiry;

  /**
   * Appends an entry, whose value follows its key, to a chunk.
   *
   * @param expiryStep its expiry less that of the entry before it in the chunk, or less zero
   */
  public static void write(
      ByteWriter chunk,
      byte[] entry,
      int keyStart,
      int keyLength,
      int valueLength,
      long expiryStep) {
    byte[] bytes = chunk.reserve(3 * ByteWriter.LONGEST_VAR_LONG + keyLength + valueLength);
    int position = ByteWriter.putVarLong(bytes, chunk.size(), ByteWriter.zigZag(expiryStep));
    position =
        ByteWriter.putVarLong(bytes, position, (long) keyLength << 1 | (valueLength > 0 ? 1 : 0));
    if (valueLength > 0) {
      position = ByteWriter.putVarLong(bytes, position, valueLength);
    }
    System.arraycopy(entry, keyStart, bytes, position, keyLength + valueLength);
    chunk.resize(position + keyLength + valueLength);
  }

  /** Stands before a chunk's first entry. */
  public void open(byte[] bytes, int start, int length) {
    in.reset(bytes, start, length);
    expiry = 0;
  }

  /** Moves to the next entry, if there is one. */
  public boolean next() {
    if (!in.hasMore()) {
      return false;
    }
    expiry += in.readZigZag();
    long keyWord = in.readVarLong();
    keyLength = (int) (keyWord >>> 1);
    valueLength = (keyWord & 1) == 0 ? 0 : in.readVarInt();
    keyStart = in.skip(keyLength + valueLength);
    return true;
  }

  public void passTo(EntryConsumer consumer) throws IOException {
    consumer.accept(in.array(), keyStart, keyLength, valueLength, expiry);
  }

  void show(EntryCursor cursor) {
    cursor.moveTo(in.array(), keyStart, keyLength, valueLength, expiry);
  }
}
