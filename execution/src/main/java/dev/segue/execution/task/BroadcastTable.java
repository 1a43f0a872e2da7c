package dev.segue.execution.task;

import dev.segue.spi.vector.Batch;
import java.io.Serializable;
import java.util.List;

/** One version of a static table, which tasks in any process can read. */
public interface BroadcastTable extends Serializable {
  /** Differs for every version of every table. */
  String id();

  List<Batch> rows();

  /** Frees it, once no task will read it again. */
  default void release() {}
}
