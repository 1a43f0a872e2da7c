package dev.segue.connectors.table.sink;

import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.Serializable;
import java.util.List;

/**
 * Tells the partitions of rows that have a table's columns. It travels to tasks, which use it at
 * the same time.
 */
public interface Partitioner extends Serializable {
  /** The values that tell the rows' partitions apart; none if the table has no partitions. */
  List<Vector> keysOf(Batch rows);

  /** The partition of the first row, as text from which a later run can recover its values. */
  String nameOf(Batch rows);
}
