package dev.segue.execution.task;

import dev.segue.spi.error.SegueException;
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

  /** The error for a table that filled the heap, or an array, while it was read or indexed. */
  static SegueException tooLarge(Throwable cause) {
    String limit =
        cause instanceof OutOfMemoryError
            ? "the heap of "
                + (Runtime.getRuntime().maxMemory() >> 20)
                + " MB. SEGUE_JAVA_OPTS=-Xmx gives more."
            : "the 2 GiB that one of its columns may take.";
    return new SegueException(
            "ran out of memory: its static table is too large for " + limit, cause)
        .withNote(
            "A static table is held whole. Filter it, or join it as a stream, whose state can move to disk.")
        .fatal();
  }
}
