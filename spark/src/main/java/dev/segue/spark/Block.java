package dev.segue.spark;

import dev.segue.execution.task.BlockId;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The encoded batches of one bucket. It is no record, since Spark may size it, or use Kryo on it,
 * by reflection.
 */
final class Block implements Serializable {
  private final int task;
  private final int bucket;
  private final byte[][] batches;
  private final long checksum;

  Block(int task, int bucket, List<byte[]> batches) {
    this.task = task;
    this.bucket = bucket;
    this.batches = batches.toArray(byte[][]::new);
    CRC32C sum = new CRC32C();
    long length = 0;
    for (byte[] batch : batches) {
      sum.update(batch);
      length += batch.length;
    }
    checksum = length << Integer.SIZE | sum.getValue();
  }

  /**
   * Checks that a block is the one that its task reported. A task that Spark ran again may have
   * given other rows, or cut them differently, and later tasks refer to rows by their numbers.
   */
  static Block verified(@Nullable Block block, long reported) {
    if (block == null || block.checksum != reported) {
      throw new UnavailableException(
          "rows were lost with an executor, and came out differently when Spark computed them again.",
          null);
    }
    return block;
  }

  BlockId idIn(int stage) {
    return new BlockId(stage, task, bucket);
  }

  int bucket() {
    return bucket;
  }

  long checksum() {
    return checksum;
  }

  Iterable<Batch> decoded() {
    return () -> Arrays.stream(batches).map(BatchCodec::decode).iterator();
  }
}
