package dev.segue.sinks.file;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows that wait to be written, chained by their partition in the order that they came. */
public final class PartitionBuffer {
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES;
  private static final int BYTES_PER_PARTITION = 64;
  private static final int END = -1;

  private final List<Batch> batches = new ArrayList<>();
  private final KeyTable partitions = new KeyTable(16);
  private final ByteWriter key = new ByteWriter(64);

  // Rows are numbered across the batches.
  private int[] firstRowOfBatch = new int[16];
  private int[] batchOfRow = new int[Batch.ROWS];
  private int[] nextRow = new int[Batch.ROWS];
  private int[] firstRowOfPartition = new int[16];
  private int[] lastRowOfPartition = new int[16];
  private int rows;
  private long batchBytes;

  /** Adds rows, with the values that tell their partitions apart. */
  public void add(Batch batch, List<Vector> keys) {
    firstRowOfBatch = withRoom(firstRowOfBatch, batches.size() + 1);
    batchOfRow = withRoom(batchOfRow, rows + batch.size());
    nextRow = withRoom(nextRow, rows + batch.size());
    firstRowOfBatch[batches.size()] = rows;

    for (int row = 0; row < batch.size(); row++) {
      key.resize(0);
      for (Vector column : keys) {
        ValueCodec.write(column, row, key);
      }
      chainRow();
    }
    batches.add(batch);
    batchBytes += batch.estimateBytes();
  }

  public long estimateBytes() {
    return batchBytes
        + (long) rows * BYTES_PER_ROW
        + (long) partitions.size() * BYTES_PER_PARTITION
        + partitions.keyBytes();
  }

  /** How many partitions it holds. They are numbered in the order of their first rows. */
  public int partitions() {
    return partitions.size();
  }

  /** A partition's first row, which stands for all in naming it. */
  public Batch firstRowOf(int partition) {
    int row = firstRowOfPartition[partition];
    return batches
        .get(batchOfRow[row])
        .select(new int[] {row - firstRowOfBatch[batchOfRow[row]]}, 1);
  }

  /** Writes some columns of a partition's rows. */
  public void copy(int partition, List<Integer> columns, BatchConsumer out) throws IOException {
    int[] chunk = new int[Batch.ROWS];
    int row = firstRowOfPartition[partition];
    while (row != END) {
      int count = 0;
      while (row != END && count < chunk.length) {
        chunk[count++] = row;
        row = nextRow[row];
      }
      List<Vector> gathered = new ArrayList<>(columns.size());
      for (int column : columns) {
        gathered.add(gather(column, chunk, count));
      }
      out.accept(new Batch(gathered, count));
    }
  }

  public void clear() {
    batches.clear();
    partitions.clear();
    rows = 0;
    batchBytes = 0;
  }

  private void chainRow() {
    int known = partitions.size();
    int partition = partitions.add(key);
    if (partition == known) {
      firstRowOfPartition = withRoom(firstRowOfPartition, known + 1);
      lastRowOfPartition = withRoom(lastRowOfPartition, known + 1);
      firstRowOfPartition[partition] = rows;
    } else {
      nextRow[lastRowOfPartition[partition]] = rows;
    }
    lastRowOfPartition[partition] = rows;
    nextRow[rows] = END;
    batchOfRow[rows++] = batches.size();
  }

  private Vector gather(int column, int[] chunk, int count) {
    VectorBuilder builder = VectorBuilder.of(batches.get(0).column(column).type(), count);
    for (int i = 0; i < count; i++) {
      int batch = batchOfRow[chunk[i]];
      builder.appendFrom(batches.get(batch).column(column), chunk[i] - firstRowOfBatch[batch]);
    }
    return builder.build();
  }

  private static int[] withRoom(int[] array, int size) {
    return size <= array.length ? array : Arrays.copyOf(array, Math.max(size, 2 * array.length));
  }
}
