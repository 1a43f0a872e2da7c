package dev.segue.spi.state;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.vector.BytesVector;
import java.util.Arrays;

/**
 * A reusable view of a key's bytes, with their hash. Point one instance at each key in turn to
 * avoid allocation.
 */
public final class StateKey {
  private byte[] array = {};
  private int start;
  private int length;
  private int hash;

  /** A key with its own copy of some bytes. */
  public static StateKey copyOf(ByteWriter bytes) {
    return new StateKey().wrap(bytes.toByteArray(), 0, bytes.size());
  }

  /** A key with its own copy of all that a reader has left. */
  public static StateKey copyOf(ByteReader bytes) {
    return new StateKey().wrap(bytes.copyRemaining(), 0, bytes.remaining());
  }

  /** Points at all that a writer holds, until that is written to again. */
  public StateKey wrap(ByteWriter bytes) {
    return wrap(bytes.array(), 0, bytes.size());
  }

  /** Points at all that a reader has left. */
  public StateKey wrap(ByteReader bytes) {
    return wrap(bytes.array(), bytes.position(), bytes.remaining());
  }

  /** Points at a row's bytes. */
  public StateKey wrap(BytesVector keys, int row) {
    return wrap(keys.data(), keys.start(row), keys.length(row));
  }

  public StateKey wrap(byte[] bytes, int from, int count) {
    return wrap(bytes, from, count, KeyHash.of(bytes, from, count));
  }

  /** Points at bytes whose {@link KeyHash} is known. */
  public StateKey wrap(byte[] bytes, int from, int count, int knownHash) {
    array = bytes;
    start = from;
    length = count;
    hash = knownHash;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int start() {
    return start;
  }

  public int length() {
    return length;
  }

  public int hash() {
    return hash;
  }

  public ByteReader reader() {
    return new ByteReader(array, start, length);
  }

  public void writeTo(ByteWriter out) {
    out.write(array, start, length);
  }

  byte[] toByteArray() {
    return Arrays.copyOfRange(array, start, start + length);
  }
}
