package dev.segue.operators.aggregate.group;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeySorter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;

/**
 * Pairs of a key and a value, copied into one buffer, that can be put in the order of their keys'
 * bytes.
 */
public final class Records {
  private final ByteWriter bytes = new ByteWriter(256);

  /** Where each record starts, and last where all end. Its value follows its key. */
  private int[] starts = new int[17];

  private int[] keyLengths = new int[16];

  private int size;

  /** Stored only so that the compiler keeps the reads of {@link #prefetch}. */
  private int prefetched;

  /** A copy of a table's entries, which outlasts changes to it. */
  public static Records of(KeyValueStore table) {
    Records entries = new Records();
    table.forEach(entries::add);
    return entries;
  }

  public void add(ByteReader key, ByteReader value) {
    add(
        key.array(),
        key.position(),
        key.remaining(),
        value.array(),
        value.position(),
        value.remaining());
  }

  public void add(
      byte[] key, int keyStart, int keyLength, byte[] value, int valueStart, int valueLength) {
    if (size == keyLengths.length) {
      starts = Arrays.copyOf(starts, 2 * size + 1);
      keyLengths = Arrays.copyOf(keyLengths, 2 * size);
    }
    bytes.write(key, keyStart, keyLength);
    bytes.write(value, valueStart, valueLength);
    keyLengths[size] = keyLength;
    starts[++size] = bytes.size();
  }

  public int size() {
    return size;
  }

  /** Points two readers at a record, until the next is added. */
  public void view(int record, ByteReader key, ByteReader value) {
    int valueStart = starts[record] + keyLengths[record];
    key.reset(bytes.array(), starts[record], keyLengths[record]);
    value.reset(bytes.array(), valueStart, starts[record + 1] - valueStart);
  }

  /**
   * Reads both ends of some records that are about to be viewed, so that they miss the cache
   * together.
   */
  public void prefetch(int[] records, int from, int to) {
    byte[] array = bytes.array();
    int sum = prefetched;
    for (int index = from; index < to; index++) {
      int record = records[index];
      int last = Math.max(0, starts[record + 1] - 1);
      sum += keyLengths[record] + array[Math.min(starts[record], last)] + array[last];
    }
    prefetched = sum;
  }

  /** Visits the records in the order added. */
  public void forEach(KeyValueStore.Visitor visitor) {
    ByteReader key = bytes.reader();
    ByteReader value = bytes.reader();
    for (int record = 0; record < size; record++) {
      view(record, key, value);
      visitor.visit(key, value);
    }
  }

  /** The records' numbers by key. Those with equal keys stay in the order added. */
  public int[] sorted() {
    int[] order = Vectors.range(0, size);
    KeySorter.sort(new Keys(), order, size);
    return order;
  }

  public void clear() {
    bytes.resize(0);
    size = 0;
  }

  private final class Keys implements KeySorter.Keys {
    @Override
    public byte[] array(int record) {
      return bytes.array();
    }

    @Override
    public int start(int record) {
      return starts[record];
    }

    @Override
    public int keyLength(int record) {
      return keyLengths[record];
    }
  }
}
