package dev.segue.connectors.table.sink;

import dev.segue.sinks.file.PartitionBuffer;
import dev.segue.sinks.spool.SpoolReader;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;

/**
 * Gives a stream's rows a table's stored columns, and gathers a bounded amount of them by
 * partition.
 */
final class PartitionedRows {
  private static final long BUFFER_BYTES = 32 << 20;

  private final TableLayout layout;
  private final StructType storedSchema;
  private final SpoolReader.Receiver out;
  private final PartitionBuffer buffer = new PartitionBuffer();

  PartitionedRows(TableLayout layout, SpoolReader.Receiver out) {
    this.layout = layout;
    this.out = out;
    storedSchema = layout.storedSchema();
  }

  void write(StructType stream, Batch rows) throws IOException {
    if (rows.size() == 0) {
      return;
    }
    Batch fitted = new RowFitter(layout.columns()).fit(stream, rows);
    List<Vector> keys = layout.partitioner().keysOf(fitted);
    if (keys.isEmpty()) {
      out.accept(layout.partitioner().nameOf(fitted), storedSchema, fitted);
      return;
    }
    buffer.add(fitted, keys);
    if (buffer.estimateBytes() >= BUFFER_BYTES) {
      flush();
    }
  }

  /** Passes on all rows that it holds. */
  void flush() throws IOException {
    for (int partition = 0; partition < buffer.partitions(); partition++) {
      String name = layout.partitioner().nameOf(buffer.firstRowOf(partition));
      buffer.copy(partition, layout.stored(), rows -> out.accept(name, storedSchema, rows));
    }
    buffer.clear();
  }
}
