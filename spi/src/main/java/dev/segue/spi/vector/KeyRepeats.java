package dev.segue.spi.vector;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leaves most repeats out of a batch's keys, which is far cheaper than encoding and hashing each.
 * It compares numbers and dictionary ids alone, so the keys that are left may still be equal. One
 * instance serves the batches of one key, on one thread.
 */
public final class KeyRepeats {
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;
  private static final int LEAST_ROWS = 256;
  private static final int SLOT_BITS = 12;

  /** After a batch with few repeats, so many pass untried. */
  private static final int BATCHES_UNTRIED = 15;

  private int untried;

  /** The keys that are left, in the order of their first rows. */
  public static final class Found {
    private final List<Vector> keys;
    private final int size;

    /** Each key's first row, and each row's key. Both are null if every row is left. */
    private final int @Nullable [] firstRows;

    private final int @Nullable [] keyOfRow;

    private Found(
        List<Vector> keys, int size, int @Nullable [] firstRows, int @Nullable [] keyOfRow) {
      this.keys = keys;
      this.size = size;
      this.firstRows = firstRows;
      this.keyOfRow = keyOfRow;
    }

    /** The keys' columns. */
    public List<Vector> keys() {
      return keys;
    }

    public int size() {
      return size;
    }

    /** The first row with a key. */
    public int rowOf(int key) {
      return firstRows == null ? key : firstRows[key];
    }

    /** Gives each row the value of its key. */
    public Vector spread(Vector byKey) {
      return keyOfRow == null ? byKey : byKey.select(keyOfRow, keyOfRow.length);
    }

    /** Gives each row the number of its key. */
    public int[] spread(int[] byKey) {
      if (keyOfRow == null) {
        return byKey;
      }
      int[] byRow = new int[keyOfRow.length];
      for (int row = 0; row < byRow.length; row++) {
        byRow[row] = byKey[keyOfRow[row]];
      }
      return byRow;
    }
  }

  /** Takes the columns of some rows' keys. */
  public Found find(List<Vector> key, int rows) {
    List<long[]> words = new ArrayList<>();
    if (untried > 0 || rows < LEAST_ROWS || !addWords(key, rows, words)) {
      untried = Math.max(0, untried - 1);
      return new Found(key, rows, null, null);
    }
    long[] hashes = new long[rows];
    words.forEach(column -> mix(column, hashes));
    int[] firstRows = new int[rows];
    int[] keyOfRow = new int[rows];
    int size = number(hashes, firstRows, keyOfRow);
    if (size > rows - rows / 4
        || !words.stream().allMatch(column -> agrees(column, firstRows, keyOfRow))) {
      untried = BATCHES_UNTRIED;
      return new Found(key, rows, null, null);
    }
    return new Found(
        key.stream().map(column -> column.select(firstRows, size)).toList(),
        size,
        firstRows,
        keyOfRow);
  }

  /**
   * Adds arrays in which two rows agree only if their keys do, unless a column has no such form.
   */
  private static boolean addWords(List<Vector> columns, int rows, List<long[]> words) {
    for (Vector column : columns) {
      int[] ids = column instanceof BytesVector text ? text.ids() : null;
      if (ids != null) {
        words.add(widen(ids, rows));
      } else if (column instanceof LongVector whole) {
        words.add(whole.values());
      } else if (!(column instanceof StructVector struct
          && addWords(struct.fields(), rows, words))) {
        return false;
      }
      boolean[] nulls = column.nulls();
      if (nulls != null) {
        words.add(widen(nulls, rows));
      }
    }
    return true;
  }

  private static long[] widen(int[] ids, int rows) {
    long[] words = new long[rows];
    for (int row = 0; row < rows; row++) {
      words[row] = ids[row];
    }
    return words;
  }

  private static long[] widen(boolean[] flags, int rows) {
    long[] words = new long[rows];
    for (int row = 0; row < rows; row++) {
      words[row] = flags[row] ? 1 : 0;
    }
    return words;
  }

  private static void mix(long[] words, long[] hashes) {
    for (int row = 0; row < hashes.length; row++) {
      hashes[row] = (Long.rotateLeft(hashes[row], Integer.SIZE) + words[row]) * GOLDEN;
    }
  }

  /** Numbers the hashes, and returns how many numbers it gave. A slot remembers only its latest. */
  private static int number(long[] hashes, int[] firstRows, int[] keyOfRow) {
    int[] slots = new int[1 << SLOT_BITS];
    int size = 1;
    for (int row = 1; row < hashes.length; row++) {
      int slot = (int) (hashes[row] >>> (Long.SIZE - SLOT_BITS));
      int known = slots[slot];
      // All bits are set if the hash is new. A branch here could not be predicted.
      long difference = hashes[firstRows[known]] ^ hashes[row];
      int isNew = (int) ((difference | -difference) >> (Long.SIZE - 1));
      int key = known + ((size - known) & isNew);
      firstRows[size] = row;
      size -= isNew;
      slots[slot] = key;
      keyOfRow[row] = key;
    }
    return size;
  }

  /** Whether each row has the word of its key's first row, as it has unless hashes collide. */
  private static boolean agrees(long[] words, int[] firstRows, int[] keyOfRow) {
    long difference = 0;
    for (int row = 0; row < keyOfRow.length; row++) {
      difference |= words[row] ^ words[firstRows[keyOfRow[row]]];
    }
    return difference == 0;
  }
}
