package dev.segue.execution.pipeline;

import dev.segue.execution.task.BlockId;
import dev.segue.spi.source.Split;
import java.io.Serializable;
import java.util.List;

/** Where a task's rows come from. */
public sealed interface TaskInput extends Serializable {
  /** About how many. */
  long rows();

  /**
   * A split of a source.
   *
   * @param index its place among the source's splits of this batch
   * @param probes the event times to measure before any filter
   * @param isTable whether it is part of a static table, of which no record may be passed over
   */
  record Read(String source, int index, Split split, List<TimeProbe> probes, boolean isTable)
      implements TaskInput {
    @Override
    public long rows() {
      return split.estimatedRows();
    }
  }

  /**
   * Rows that an earlier stage kept: the batches that start from one row up to another.
   *
   * @param drops blocks that list the rows to leave out
   */
  record Stored(BlockId block, List<BlockId> drops, long from, long to) implements TaskInput {
    @Override
    public long rows() {
      return to - from;
    }
  }
}
