package dev.segue.api.internal;

import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;

/** The Java object behind a {@code foreachBatch} or {@code memory} sink. */
public interface BatchReceiver {
  /**
   * Hears that a run starts. The id is the checkpoint's, or a new one if there is no checkpoint.
   */
  default void start(String queryId, StructType schema, OutputMode mode) {}

  void receive(long batchId, StructType schema, Iterable<Batch> rows) throws Exception;
}
