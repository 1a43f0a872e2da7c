package dev.segue.execution.exchange;

import dev.segue.execution.local.BlockStore;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Task;
import dev.segue.planner.graph.Step;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.RowRange;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The receiving side of an exchange: one input's pages, taken one key group after another. */
final class PartitionedInput implements Closeable {
  /**
   * What all the tasks of a process may hold. A batch's rows take less, unless a step has
   * multiplied them.
   */
  private static final long MOST_HELD_BYTES = Runtime.getRuntime().maxMemory() / 6;

  /** Fewer bytes than this would give each group too small a part of the file. */
  private static final long LEAST_SPILLED_BYTES = MOST_HELD_BYTES / 8;

  private final AtomicLong heldInProcess;

  /** The rows or messages of each group, if the pages did not fit. */
  private final BlockStore spilled = new BlockStore(0);

  private final List<Page> pages = new ArrayList<>();
  private long heldBytes;
  private boolean hasSpilled;

  /** The columns of its rows, with the key; null if it holds messages. */
  private final @Nullable StructType columns;

  private static final class Page {
    private final Batch rows;

    private final long[] groups;
    private final Vector sender;
    private final long bytesARow;
    private int next;

    Page(Batch rows, int sender) {
      this.rows = rows;
      bytesARow = RowSizes.of(rows) / Math.max(1, rows.size());

      this.groups = ((LongVector) rows.column(rows.columns().size() - 1)).values();
      this.sender = new LongVector(Primitive.INT, 1, new long[] {sender}, null);
    }

    /** The row after the last of a group, which is the next one or has none. */
    int endOf(int group) {
      int end = next;
      while (end < rows.size() && groups[end] == group) {
        end++;
      }
      return end;
    }
  }

  PartitionedInput(Step step, int input, AtomicLong heldInProcess) {
    this.heldInProcess = heldInProcess;
    columns =
        step.takes(input, Distribution.ByKey.class)
            ? step.input(input).schema().plus(List.of(new Field("key", Primitive.BINARY)))
            : null;
  }

  /** Reads the pages of the groups from one up to another. */
  void load(List<BlockId> blocks, Task.Blocks store, int firstGroup, int endGroup)
      throws IOException {

    for (BlockId block : blocks) {
      for (Batch page : store.read(block)) {
        if (heldBytes > LEAST_SPILLED_BYTES
            && (hasSpilled || heldInProcess.get() > MOST_HELD_BYTES)) {
          spill(firstGroup, endGroup);
        }
        pages.add(new Page(page, block.task()));
        long bytes = page.estimateBytes();
        heldBytes += bytes;
        heldInProcess.addAndGet(bytes);
      }
    }
    if (hasSpilled) {
      spill(firstGroup, endGroup);
    }
  }

  /** Gives a group's rows or messages, in read order. Groups must rise. */
  void take(int group, BatchConsumer out) throws IOException {
    if (hasSpilled) {
      for (Batch rows : spilled.read(spillOf(group))) {
        out.accept(rows);
      }
    } else {
      takeHeld(group, out);
    }
  }

  @Override
  public void close() {
    dropPages();
    spilled.close();
  }

  private void spill(int firstGroup, int endGroup) throws IOException {
    for (int group = firstGroup; group < endGroup; group++) {
      BlockId block = spillOf(group);
      takeHeld(group, rows -> spilled.write(block, rows));
    }
    hasSpilled = true;
    dropPages();
  }

  private void dropPages() {
    pages.clear();
    heldInProcess.addAndGet(-heldBytes);
    heldBytes = 0;
  }

  private static BlockId spillOf(int group) {
    return new BlockId(0, 0, group);
  }

  private void takeHeld(int group, BatchConsumer out) throws IOException {
    if (columns != null) {
      gather(group, columns, out);
      return;
    }
    for (Page page : pages) {
      for (int end = page.endOf(group); page.next < end; page.next++) {
        out.accept(
            new Batch(
                List.of(page.rows.column(0).select(new int[] {page.next}, 1), page.sender), 1));
      }
    }
  }

  /**
   * A page has only a few rows of a group, so they are put together into batches of the usual size.
   */
  private void gather(int group, StructType types, BatchConsumer out) throws IOException {
    int[] ends = new int[pages.size()];
    Arrays.setAll(ends, page -> pages.get(page).endOf(group));
    for (int first = 0; first < pages.size(); ) {
      int end = first;
      int count = 0;
      List<RowRange> ranges = new ArrayList<>();
      for (long bytes = 0;
          end < pages.size() && count < Batch.ROWS && bytes < RowSizes.BATCH_BYTES;
          end++) {
        Page page = pages.get(end);
        if (page.next < ends[end]) {
          ranges.add(new RowRange(page.rows, page.next, ends[end]));
          bytes += (ends[end] - page.next) * page.bytesARow;
          count += ends[end] - page.next;
        }
      }
      if (count > 0) {
        out.accept(RowRange.copy(types, ranges));
      }
      for (; first < end; first++) {
        pages.get(first).next = ends[first];
      }
    }
  }
}
