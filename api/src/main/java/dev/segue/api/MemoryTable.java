package dev.segue.api;

import dev.segue.api.internal.BatchReceiver;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * What a memory sink has written. It outlives its query, and a restart from the same checkpoint
 * adds to it.
 */
final class MemoryTable {
  private final List<Batch> batches = new ArrayList<>();
  private StructType schema = StructType.EMPTY;
  private String queryId = "";
  private long lastBatchId = -1;

  synchronized Rows rows(Session session) {
    return new Rows(session, schema, List.copyOf(batches));
  }

  BatchReceiver receiver() {
    return new BatchReceiver() {
      private OutputMode mode = OutputMode.APPEND;

      @Override
      public void start(String id, StructType columns, OutputMode given) {
        mode = given;
        open(id, columns);
      }

      @Override
      public void receive(long batchId, StructType columns, Iterable<Batch> rows) {
        List<Batch> received = new ArrayList<>();
        rows.forEach(received::add);
        add(batchId, received, mode);
      }
    };
  }

  private synchronized void open(String id, StructType columns) {
    if (!id.equals(queryId) || !columns.equals(schema)) {
      batches.clear();
      lastBatchId = -1;
    }
    queryId = id;
    schema = columns;
  }

  private synchronized void add(long batchId, List<Batch> rows, OutputMode mode) {
    if (batchId <= lastBatchId) {
      return;
    }
    if (mode == OutputMode.COMPLETE) {
      batches.clear();
    }
    batches.addAll(rows);
    lastBatchId = batchId;
  }
}
