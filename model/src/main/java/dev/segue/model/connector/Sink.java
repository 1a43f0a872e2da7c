package dev.segue.model.connector;

import java.io.Closeable;
import java.io.IOException;

/** Where a query's rows go. After any failure the engine closes it, and makes a new one. */
public sealed interface Sink extends Closeable permits StagingSink, DeliveringSink {
  /** Its kind and destination, for progress. It holds no secret. */
  String description();

  /**
   * All that tells its destination from another, which the checkpoint keeps. It holds no secret.
   */
  default String destination() {
    return description();
  }

  /**
   * Checks, before any batch and without writing, that it can be reached and is this query's to
   * write.
   *
   * @param queryId the checkpoint's id; for a new checkpoint, one that has never been used
   */
  void check(String queryId) throws IOException;

  /** Whether a query may run without a checkpoint. */
  default boolean isEphemeral() {
    return false;
  }

  @Override
  default void close() throws IOException {}
}
