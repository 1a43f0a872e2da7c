package dev.segue.api;

/** Spark's type for the function of {@link DataStreamWriter#foreachBatch(VoidFunction2)}. */
@FunctionalInterface
public interface VoidFunction2<A, B> {
  /** Takes a batch and its id. An exception stops the query. */
  void call(A first, B second) throws Exception;
}
