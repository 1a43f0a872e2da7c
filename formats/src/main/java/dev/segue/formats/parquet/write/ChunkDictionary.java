package dev.segue.formats.parquet.write;

import dev.segue.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The distinct values of one column chunk, numbered in the order of their first appearance. */
interface ChunkDictionary {
  /** A dictionary for the column, or null if its type gains nothing from one. */
  static @Nullable ChunkDictionary of(StoredSchema.Column column) {
    return switch (column.physical()) {
      case INT32, INT64, FLOAT, DOUBLE -> new NumberDictionary(column.type());
      case BYTE_ARRAY -> new BytesDictionary(column.type());
      default -> null;
    };
  }

  /** Finds the id of each value, adding those that are new. */
  void lookUp(Vector values, int[] ids);

  int size();

  /** Roughly the size of its page. */
  int bytes();

  /** Whether it has too many entries to be worth keeping, after so many values. */
  boolean isMostlyDistinct(long values);

  /** The values, by id. */
  Vector entries();
}
