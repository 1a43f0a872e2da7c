package dev.segue.execution.task;

import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * A description of work that may run in any process, and more than once. Attempts give the same
 * rows and never share a file, so whichever is reported can be committed.
 */
public interface Task extends Serializable {
  /** The blocks that it reads. */
  List<BlockId> inputs();

  TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException;

  /** One attempt's view of the blocks. */
  interface Blocks {
    /** Reads one of its inputs, in the order written. */
    Iterable<Batch> read(BlockId block);

    void write(int bucket, Batch batch) throws IOException;
  }
}
