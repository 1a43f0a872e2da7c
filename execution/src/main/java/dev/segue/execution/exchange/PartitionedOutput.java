package dev.segue.execution.exchange;

import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** The sending side of an exchange, in one task. */
sealed interface PartitionedOutput permits RowOutput, MessageOutput {
  void add(Batch rows) throws IOException;

  /** Writes the pages that it held back. */
  void finish() throws IOException;
}
