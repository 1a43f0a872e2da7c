package dev.segue.formats.parquet.write;

import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.Iterator;

/** Splits one batch's columns into the levels and values of Parquet's leaf columns, in order. */
final class Shredder {
  private final Iterator<ChunkWriter> chunks;

  /**
   * The levels so far, on the way down to a stored column.
   *
   * @param slots each entry's row in the current vector, or -1 once a null or empty list ended it
   */
  private record Entries(int[] repetitions, int[] definitions, int[] slots, int depth) {
    Entries optional(Vector vector) {
      int[] deeper = definitions.clone();
      int[] present = slots.clone();
      for (int i = 0; i < slots.length; i++) {
        if (slots[i] >= 0 && !vector.isNull(slots[i])) {
          deeper[i]++;
        } else {
          present[i] = -1;
        }
      }
      return new Entries(repetitions, deeper, present, depth);
    }

    Entries repeated(int[] offsets) {
      int count = 0;
      for (int slot : slots) {
        count += slot < 0 ? 1 : Math.max(1, offsets[slot + 1] - offsets[slot]);
      }
      Entries inner = new Entries(new int[count], new int[count], new int[count], depth + 1);
      int next = 0;
      for (int i = 0; i < slots.length; i++) {
        int from = slots[i] < 0 ? 0 : offsets[slots[i]];
        int to = slots[i] < 0 ? 0 : offsets[slots[i] + 1];
        if (from == to) {
          inner.set(next++, repetitions[i], definitions[i], -1);
        }
        for (int element = from; element < to; element++) {
          inner.set(
              next++, element == from ? repetitions[i] : depth + 1, definitions[i] + 1, element);
        }
      }
      return inner;
    }

    private void set(int entry, int repetition, int definition, int slot) {
      repetitions[entry] = repetition;
      definitions[entry] = definition;
      slots[entry] = slot;
    }
  }

  Shredder(Iterator<ChunkWriter> chunks) {
    this.chunks = chunks;
  }

  void writeColumn(Vector column) throws IOException {
    if (!column.type().isNested() && !hasNulls(column)) {
      chunks.next().writeWithoutNulls(column);
    } else {
      int[] zeros = new int[column.size()];
      writeOptional(column, new Entries(zeros, zeros, Vectors.range(0, column.size()), 0));
    }
  }

  private void writeOptional(Vector vector, Entries entries) throws IOException {
    write(vector, entries.optional(vector));
  }

  private void write(Vector vector, Entries entries) throws IOException {
    if (vector instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        writeOptional(field, entries);
      }
    } else if (vector instanceof ArrayVector array) {
      writeOptional(array.elements(), entries.repeated(array.offsets()));
    } else if (vector instanceof MapVector map) {
      Entries inner = entries.repeated(map.offsets());
      write(map.keys(), inner);
      writeOptional(map.values(), inner);
    } else {
      int[] present = new int[entries.slots().length];
      int count = 0;
      for (int slot : entries.slots()) {
        present[count] = slot;
        count += slot < 0 ? 0 : 1;
      }
      chunks
          .next()
          .write(entries.repetitions(), entries.definitions(), vector.select(present, count));
    }
  }

  private static boolean hasNulls(Vector vector) {
    boolean[] nulls = vector.nulls();
    for (int i = 0; nulls != null && i < vector.size(); i++) {
      if (nulls[i]) {
        return true;
      }
    }
    return false;
  }
}
