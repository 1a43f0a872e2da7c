package dev.segue.testkit.internal;

import dev.segue.api.internal.EngineValues;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All the rows that a memory stream was ever given, so that a query can resume anywhere. Safe for
 * several threads.
 */
public final class MemoryRows implements Serializable {
  private final StructType schema;

  /** Splits carry their own rows, so these never travel with a plan. */
  private final transient List<List<@Nullable Object>> rows = new ArrayList<>();

  private volatile int mostPerBatch = Integer.MAX_VALUE;

  public MemoryRows(StructType schema) {
    this.schema = schema;
  }

  public StructType schema() {
    return schema;
  }

  /** Adds all the rows at once, or none if one does not fit. */
  public void add(Collection<?> more) {
    Batch batch =
        Batch.of(schema, more.stream().map(row -> EngineValues.fieldsOf(schema, row)).toList());
    synchronized (this) {
      for (int row = 0; row < batch.size(); row++) {
        rows.add(batch.row(row));
      }
      notifyAll();
    }
  }

  public void limit(int rowsPerBatch) {
    mostPerBatch = rowsPerBatch;
  }

  int mostPerBatch() {
    return mostPerBatch;
  }

  synchronized int size() {
    return rows.size();
  }

  synchronized List<List<@Nullable Object>> slice(int from, int to) {
    return List.copyOf(rows.subList(from, to));
  }

  /** Waits, at most this long, until there are more than some number of rows. */
  synchronized void awaitMore(int seen, Duration most) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = most.toNanos();
        rows.size() <= seen && left > 0;
        left = most.toNanos() - (System.nanoTime() - start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  @Override
  public String toString() {
    return "rows in memory";
  }
}
