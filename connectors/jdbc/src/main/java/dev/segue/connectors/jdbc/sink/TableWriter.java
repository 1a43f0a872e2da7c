package dev.segue.connectors.jdbc.sink;

import dev.segue.spi.vector.Batch;
import java.util.function.UnaryOperator;

/** Writes rows to a table, in the connection's open transaction. */
interface TableWriter {
  /** Inserts the puts. */
  void insert(Iterable<Batch> rows);

  /**
   * Applies puts and deletes by key.
   *
   * @param lastOfEachKey leaves one row for each key
   */
  void upsert(Iterable<Batch> rows, UnaryOperator<Iterable<Batch>> lastOfEachKey);
}
