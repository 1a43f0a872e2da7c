package dev.segue.spark;

import dev.segue.execution.task.BroadcastTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;

/** A static table as a broadcast variable, which each executor fetches once. */
record SparkBroadcast(Broadcast<byte[][]> batches) implements BroadcastTable {
  static SparkBroadcast of(SparkContext context, List<Batch> rows) {
    return new SparkBroadcast(
        context.broadcast(
            rows.stream().map(BatchCodec::encode).toArray(byte[][]::new), Jobs.tag()));
  }

  @Override
  public String id() {
    return String.valueOf(batches.id());
  }

  @Override
  public List<Batch> rows() {
    return Arrays.stream(batches.value()).map(BatchCodec::decode).toList();
  }

  @Override
  public void release() {
    batches.unpersist(false);
  }
}
