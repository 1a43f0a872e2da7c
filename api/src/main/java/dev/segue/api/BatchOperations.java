package dev.segue.api;

import dev.segue.api.internal.TextTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The methods that compute a result at once. They are for {@link Rows}, static tables and the
 * datasets made of them, and refuse a stream.
 *
 * @param <T> {@link Row}, or an encoder's class
 */
public abstract class BatchOperations<T> extends TypedOperations<T> {
  private static final int SHOWN_ROWS = 20;

  BatchOperations() {}

  /** Whether it is a stream, and not made of a batch's rows or a static table. */
  public final boolean isStreaming() {
    return BatchQueries.batchOf(self()).isEmpty();
  }

  /** The number of rows. */
  public long count() {
    return compute().count();
  }

  /** Whether there are no rows. */
  public boolean isEmpty() {
    return compute().isEmpty();
  }

  /** All the rows, in memory. */
  public List<T> collectAsList() {
    List<T> values = new ArrayList<>();
    compute().values(self().encoding()).forEachRemaining(values::add);
    return Collections.unmodifiableList(values);
  }

  /** Prints the first twenty rows to standard output. */
  public final void show() {
    show(SHOWN_ROWS);
  }

  /** Prints the first rows. */
  public final void show(int rows) {
    show(rows, true);
  }

  /** Prints the first twenty rows, with long values cut or whole. */
  public final void show(boolean truncate) {
    show(SHOWN_ROWS, truncate);
  }

  /** Prints the first rows, with long values cut or whole. */
  public final void show(int rows, boolean truncate) {
    System.out.println(
        compute().format(rows, truncate ? TextTable.WIDEST_CELL : Integer.MAX_VALUE));
  }

  /** Starts to say where its rows go. */
  public final DataFrameWriter write() {
    return new DataFrameWriter(compute().toDF().writeStream(), session());
  }

  /** The same rows. A batch can be read more than once without this. */
  public final Dataset<T> persist() {
    return self();
  }

  /** The same as {@link #persist}. */
  public final Dataset<T> cache() {
    return self();
  }

  /** The same rows. A batch is released when its function returns. */
  public final Dataset<T> unpersist() {
    return self();
  }

  Rows compute() {
    return BatchQueries.collect(self());
  }
}
