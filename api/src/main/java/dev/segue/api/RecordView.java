package dev.segue.api;

import dev.segue.api.internal.Encoding;

/**
 * Sees a dataset's rows as records. It stands apart because {@link Rows#as(Class)} gives a list
 * instead.
 */
public interface RecordView {
  /** The same rows, each seen as a {@link Row}. */
  Dataset<Row> toDF();

  /** The rows as records, whose components take the columns of their names. */
  default <R extends Record> TypedDataset<R> as(Class<R> record) {
    return new TypedDataset<>(toDF(), Encoding.reading(record));
  }
}
