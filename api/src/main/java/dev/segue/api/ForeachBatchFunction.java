package dev.segue.api;

/** Takes each batch's output, on the query's thread. */
@FunctionalInterface
public interface ForeachBatchFunction extends VoidFunction2<Dataset<Row>, Long> {
  /**
   * Takes a batch. After a crash it may get the last one again, with the same id and rows. An
   * exception stops the query.
   */
  void call(Rows rows, long batchId) throws Exception;

  @Override
  default void call(Dataset<Row> batch, Long batchId) throws Exception {
    call(batch.compute(), batchId.longValue());
  }
}
