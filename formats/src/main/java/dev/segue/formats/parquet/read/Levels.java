package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FieldLevels;
import dev.segue.formats.parquet.FileChecks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One stored column's repetition and definition levels for a batch, from which the enclosing lists,
 * maps and structs are rebuilt.
 */
final class Levels {
  /** Roughly the heap that an entry takes, with its value, on its way into a vector. */
  private static final int ENTRY_BYTES = 48;

  int[] repetitions = {};
  int[] definitions = {};
  int size;

  /** Makes room for this many entries in all. */
  void reserve(long entries) {
    if (entries > definitions.length) {
      FileChecks.affordable(entries * ENTRY_BYTES, "a batch of nested values");
      int capacity = (int) Math.max(entries, 2L * definitions.length);
      repetitions = Arrays.copyOf(repetitions, capacity);
      definitions = Arrays.copyOf(definitions, capacity);
    }
  }

  /** How many entries the vector of a field at this place has. */
  int slots(FieldLevels place) {
    int slots = 0;
    for (int i = 0; i < size; i++) {
      slots += startsSlot(place, i) ? 1 : 0;
    }
    return slots;
  }

  /** Which of a field's slots are null, or null if none is. */
  boolean @Nullable [] nulls(FieldLevels place, int slots) {
    boolean[] nulls = null;
    int slot = 0;
    for (int i = 0; i < size; i++) {
      if (startsSlot(place, i)) {
        if (definitions[i] < place.definition()) {
          nulls = nulls == null ? new boolean[slots] : nulls;
          nulls[slot] = true;
        }
        slot++;
      }
    }
    return nulls;
  }

  /** Where the elements of each slot of a list or map start, and where the last ones end. */
  int[] offsets(FieldLevels place, int slots) {
    FieldLevels inner = place.repeated();
    int[] offsets = new int[slots + 1];
    int slot = 0;
    int elements = 0;
    for (int i = 0; i < size; i++) {
      if (startsSlot(place, i)) {
        offsets[slot++] = elements;
      }
      elements += startsSlot(inner, i) ? 1 : 0;
    }
    offsets[slots] = elements;
    return offsets;
  }

  private boolean startsSlot(FieldLevels place, int entry) {
    return repetitions[entry] <= place.repetition() && definitions[entry] >= place.slot();
  }
}
