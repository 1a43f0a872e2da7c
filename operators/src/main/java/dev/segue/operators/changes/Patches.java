package dev.segue.operators.changes;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.Unchanged;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the unchanged values that an earlier put of the same batch has. What remains unchanged
 * is then in the sink as it was before the batch, under the key that the row had then.
 */
final class Patches {
  private final StructType schema;
  private final int[] columns;

  /** Changes that need no work yet, since no put after them has left a value out. */
  private final List<Batch> waiting = new ArrayList<>();

  private final List<BytesVector> waitingKeys = new ArrayList<>();
  private final Map<KeyBytes, Values> current = new HashMap<>();
  private final Map<KeyBytes, Values> moved = new HashMap<>();

  private static final class KeyBytes {
    private final byte[] bytes;

    KeyBytes(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof KeyBytes key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
      return KeyHash.of(bytes, 0, bytes.length);
    }
  }

  /**
   * A row's omissible values. Where its vector is null, a value is in the sink under the stored
   * key.
   */
  private static final class Values {
    private final @Nullable Vector[] vectors;
    private final int[] rows;
    private final KeyBytes storedKey;

    Values(int size, KeyBytes storedKey) {
      this.vectors = new Vector[size];
      this.rows = new int[size];
      this.storedKey = storedKey;
    }
  }

  Patches(StructType schema, Set<Integer> omissible) {
    this.schema = schema;
    this.columns = omissible.stream().mapToInt(Integer::intValue).toArray();
  }

  /** The next changes, with all the values that the batch has given so far. */
  Batch resolve(Batch rows, BytesVector keys) {
    if (IntStream.range(0, rows.size()).allMatch(row -> unchanged(rows, row) == null)) {
      waiting.add(rows);
      waitingKeys.add(keys);
      return rows;
    }
    for (int batch = 0; batch < waiting.size(); batch++) {
      for (int row = 0; row < waiting.get(batch).size(); row++) {
        note(waiting.get(batch), row, new KeyBytes(waitingKeys.get(batch).copyBytes(row)));
      }
    }
    waiting.clear();
    waitingKeys.clear();
    VectorBuilder[] builders = new VectorBuilder[columns.length];
    Arrays.setAll(builders, index -> VectorBuilder.of(schema.type(columns[index]), rows.size()));
    RowKinds.Builder kinds = new RowKinds.Builder();
    for (int row = 0; row < rows.size(); row++) {
      KeyBytes key = new KeyBytes(keys.copyBytes(row));
      Values values = note(rows, row, key);
      BitSet missing = append(values, builders);
      if (rows.isDelete(row)) {
        kinds.delete();
      } else {
        kinds.put(
            missing.isEmpty()
                ? null
                : new Unchanged(
                    missing, values.storedKey.equals(key) ? null : values.storedKey.bytes));
      }
    }
    List<Vector> filled = new ArrayList<>(rows.columns());
    for (int index = 0; index < columns.length; index++) {
      filled.set(columns[index], builders[index].build());
    }
    return rows.withColumns(filled).withKinds(kinds.build());
  }

  /** Notes a change, and returns its values. */
  private Values note(Batch rows, int row, KeyBytes key) {
    RowKinds kinds = rows.kinds();
    if (kinds != null && kinds.isMove(row)) {
      moved.put(key, valuesOf(current, key));
    }
    Unchanged unchanged = unchanged(rows, row);
    byte[] formerKey = unchanged == null ? null : unchanged.formerKey();
    Values old =
        formerKey == null ? valuesOf(current, key) : valuesOf(moved, new KeyBytes(formerKey));
    Values values = new Values(columns.length, old.storedKey);
    for (int index = 0; index < columns.length; index++) {
      boolean isOld = unchanged != null && unchanged.has(columns[index]);
      values.vectors[index] = isOld ? old.vectors[index] : rows.column(columns[index]);
      values.rows[index] = isOld ? old.rows[index] : row;
    }
    current.put(key, values);
    return values;
  }

  private Values valuesOf(Map<KeyBytes, Values> known, KeyBytes key) {
    Values values = known.get(key);
    return values == null ? new Values(columns.length, key) : values;
  }

  /** Returns the columns whose values only the sink has. */
  private BitSet append(Values values, VectorBuilder[] builders) {
    BitSet missing = new BitSet();
    for (int index = 0; index < columns.length; index++) {
      Vector vector = values.vectors[index];
      if (vector == null) {
        missing.set(columns[index]);
        builders[index].appendNull();
      } else {
        builders[index].appendFrom(vector, values.rows[index]);
      }
    }
    return missing;
  }

  private static @Nullable Unchanged unchanged(Batch rows, int row) {
    return rows.kinds() == null ? null : rows.kinds().unchanged(row);
  }
}
