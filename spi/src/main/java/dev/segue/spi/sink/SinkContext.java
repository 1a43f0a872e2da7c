package dev.segue.spi.sink;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Optional;

/** What a sink is given. */
public interface SinkContext extends ConnectorContext {
  /** The columns of the rows that it will get. */
  StructType schema();

  OutputMode outputMode();

  /** Whether the rows come from an aggregate, so that their key is a group, which may be null. */
  default boolean isAggregated() {
    return false;
  }

  /** Compiles an expression over those columns, for the coordinator's thread. */
  Kernel compile(Expression expression);

  /** The key's columns, if it will get a change stream; see {@link ChangeSupport}. */
  default Optional<List<Integer>> changeKey() {
    return Optional.empty();
  }

  /**
   * Where a commit's work on rows runs now: on the executors once a cluster's query has recovered,
   * and else on the caller's thread.
   */
  default SinkTasks tasks() {
    return new DirectSinkTasks(storage());
  }
}
