package dev.segue.operators.aggregate.partial;

import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Reads the {@link DistinctValues} with which a group's message ends, as their keys in the state:
 * one for each count that saw a value.
 */
public final class DistinctValueReader {
  /** For each count, the key of its latest value. */
  private final ByteWriter[] keys;

  /** How much of each key the current group's values share, or zero before the first. */
  private final int[] prefixLengths;

  private ByteReader group = new ByteReader(new byte[0]);
  private ByteReader message = group;
  private int firstCount;
  private int countsLeft;
  private int count;
  private int valueStart;
  private int valueLength;

  public DistinctValueReader(int counts) {
    keys = Stream.generate(() -> new ByteWriter(64)).limit(counts).toArray(ByteWriter[]::new);
    prefixLengths = new int[counts];
  }

  /** Starts on a message that has been read up to its values. */
  public void open(ByteReader groupKey, ByteReader rest) {
    group = groupKey;
    message = rest;
    Arrays.fill(prefixLengths, 0);
  }

  /** Moves to the next key, if there is one. */
  public boolean next() {
    if (countsLeft == 0) {
      firstCount = keys.length == 0 ? -1 : message.readVarInt() - 1;
      if (firstCount < 0) {
        return false;
      }
      countsLeft = message.readVarInt();
      valueLength = message.readVarInt();
      valueStart = message.skip(valueLength);
    }
    count = firstCount + Integer.numberOfTrailingZeros(countsLeft);
    countsLeft &= countsLeft - 1;
    ByteWriter key = keys[count];
    key.resize(prefixLengths[count]);
    if (key.size() == 0) {
      GroupKeys.beginValue(key, count, group.array(), group.position(), group.remaining());
      prefixLengths[count] = key.size();
    }
    key.write(message.array(), valueStart, valueLength);
    return true;
  }

  /** The number of the key's count, from zero. */
  public int count() {
    return count;
  }

  public ByteWriter key() {
    return keys[count];
  }
}
