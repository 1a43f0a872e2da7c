package dev.segue.operators.aggregate.partial;

import dev.segue.spi.bytes.ByteReader;

/** Reads what {@link PartialGroups} sends for a group, up to its distinct values. */
public final class PartialGroupReader {
  private final ByteReader key = new ByteReader(new byte[0]);
  private final ByteReader accumulators = new ByteReader(new byte[0]);
  private long expiry;

  /** Moves to a message's next group. */
  public void read(ByteReader message) {
    int keyLength = message.readVarInt();
    key.reset(message.array(), message.skip(keyLength), keyLength);
    expiry = message.readLong();
    int length = message.readVarInt();
    accumulators.reset(message.array(), message.skip(length), length);
  }

  public ByteReader key() {
    return key;
  }

  public long expiry() {
    return expiry;
  }

  public ByteReader accumulators() {
    return accumulators;
  }
}
