package dev.segue.operators.aggregate.group;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;

/**
 * Pairs of a key and a value, copied into one buffer, that can be put in the order of their keys'
 * bytes.
 */
public final class Records {
  private final ByteWriter bytes = new ByteWriter(256);

  /** Where each record's key starts, and then its value; and last the end of all. */
  private int[] bounds = new int[33];

  private int size;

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
    if (2 * size + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * size + 1);
    }
    bytes.write(key, keyStart, keyLength);
    bounds[2 * size + 1] = bytes.size();
    bytes.write(value, valueStart, valueLength);
    bounds[2 * size + 2] = bytes.size();
    size++;
  }

  public int size() {
    return size;
  }

  /** Points two readers at a record, until the next is added. */
  public void view(int record, ByteReader key, ByteReader value) {
    int valueStart = bounds[2 * record + 1];
    key.reset(bytes.array(), bounds[2 * record], valueStart - bounds[2 * record]);
    value.reset(bytes.array(), valueStart, bounds[2 * record + 2] - valueStart);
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
    sort(order.clone(), order, 0, size, heads());
    return order;
  }

  public void clear() {
    bytes.resize(0);
    size = 0;
  }

  /** Each key's first word after the bytes that all share. These decide most comparisons. */
  private long[] heads() {
    byte[] keys = bytes.array();
    int shared = bounds[1];
    for (int record = 1; record < size && shared > 0; record++) {
      int differing =
          Arrays.mismatch(keys, 0, shared, keys, bounds[2 * record], bounds[2 * record + 1]);
      shared = differing < 0 ? shared : differing;
    }
    long[] heads = new long[size];
    for (int record = 0; record < size; record++) {
      int start = bounds[2 * record] + shared;
      heads[record] = KeyWords.head(keys, start, bounds[2 * record + 1] - start);
    }
    return heads;
  }

  /** A merge sort into the target, of a range that both arrays hold. */
  private void sort(int[] spare, int[] target, int from, int to, long[] heads) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(target, spare, from, middle, heads);
    sort(target, spare, middle, to, heads);
    int left = from;
    int right = middle;
    for (int next = from; next < to; next++) {
      boolean takesLeft =
          right == to || (left < middle && compare(spare[left], spare[right], heads) <= 0);
      target[next] = takesLeft ? spare[left++] : spare[right++];
    }
  }

  private int compare(int first, int second, long[] heads) {
    if (heads[first] != heads[second]) {
      return Long.compareUnsigned(heads[first], heads[second]);
    }
    return Arrays.compareUnsigned(
        bytes.array(),
        bounds[2 * first],
        bounds[2 * first + 1],
        bytes.array(),
        bounds[2 * second],
        bounds[2 * second + 1]);
  }
}
