package dev.segue.operators.asof;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;
import java.util.Locale;

/**
 * One input of an as-of join.
 *
 * @param table where its rows wait for the watermark
 * @param stored the columns that are read
 * @param output its columns in the join's output, in order
 */
record AsOfInput(
    String table, StructType schema, ColumnSubset stored, int time, List<Integer> output) {
  /** The place of its time among the stored columns. */
  int storedTime() {
    return stored.placeOf(time);
  }

  /** Its output columns, from rows that start with the stored ones. */
  List<Vector> outputOf(Batch rows) {
    Batch wide = stored.widen(rows);
    return output.stream().map(wide::column).toList();
  }

  List<String> parts() {
    return stored.parts(table);
  }

  String layout() {
    return table + " by " + schema.name(time).toLowerCase(Locale.ROOT);
  }
}
