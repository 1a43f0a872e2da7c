package dev.segue.formats.parquet.write;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/** A dictionary of whole or floating-point numbers, open-addressed by their bits. */
final class NumberDictionary implements ChunkDictionary {
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  /** A sparse table, since a probe that misses costs a mispredicted branch. */
  private static final int SLOTS_PER_ENTRY = 8;

  /** Numbers are short, so their dictionary must save much to be worth its lookups. */
  private static final double MOST_DISTINCT_SHARE = 0.67;

  /** A chunk's first values are mostly new, however often they repeat later. */
  private static final double MOST_DISTINCT_SHARE_AT_FIRST = 0.95;

  private static final int FIRST_VALUES = 16_384;

  private final DataType type;
  private long[] entries = new long[16];

  /** Each used slot holds an id plus one. */
  private int[] slots = new int[entries.length * SLOTS_PER_ENTRY];

  private int size;

  NumberDictionary(DataType type) {
    this.type = type;
  }

  @Override
  public void lookUp(Vector values, int[] ids) {
    int count = values.size();
    if (values instanceof DoubleVector vector) {
      double[] doubles = vector.values();
      for (int i = 0; i < count; i++) {
        ids[i] = idOf(Double.doubleToRawLongBits(doubles[i]));
      }
    } else {
      long[] longs = ((LongVector) values).values();
      for (int i = 0; i < count; i++) {
        ids[i] = idOf(longs[i]);
      }
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int bytes() {
    return size * Long.BYTES;
  }

  @Override
  public boolean isMostlyDistinct(long values) {
    return size
        > values * (values < FIRST_VALUES ? MOST_DISTINCT_SHARE_AT_FIRST : MOST_DISTINCT_SHARE);
  }

  @Override
  public Vector entries() {
    if (!type.isFloating()) {
      return new LongVector(type, size, entries, null);
    }
    double[] doubles = new double[size];
    for (int id = 0; id < size; id++) {
      doubles[id] = Double.longBitsToDouble(entries[id]);
    }
    return new DoubleVector(type, size, doubles, null);
  }

  private int idOf(long bits) {
    int slot = slotOf(bits);
    return slots[slot] != 0 ? slots[slot] - 1 : add(bits, slot);
  }

  private int slotOf(long bits) {
    int mask = slots.length - 1;
    int slot = (int) ((bits ^ bits >>> 32) * GOLDEN >>> 40) & mask;
    while (slots[slot] != 0 && entries[slots[slot] - 1] != bits) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int add(long bits, int slot) {
    entries[size] = bits;
    slots[slot] = ++size;
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * size);
      slots = new int[entries.length * SLOTS_PER_ENTRY];
      for (int id = 0; id < size; id++) {
        slots[slotOf(entries[id])] = id + 1;
      }
    }
    return size - 1;
  }
}
