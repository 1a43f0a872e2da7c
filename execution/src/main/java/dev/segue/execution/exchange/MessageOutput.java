package dev.segue.execution.exchange;

import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.StepRuntime;
import dev.segue.execution.task.TaskContext;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs a combiner, and sends its messages. A page has a row for each group with a message: its
 * bytes, and the group.
 */
final class MessageOutput extends StepRuntime implements PartitionedOutput, Outbox {
  private static final long MOST_BUFFERED_BYTES =
      Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 64);

  /**
   * Large or skewed messages would in time grow every group's buffer, so beyond this they start
   * afresh.
   */
  private static final long MOST_KEPT_BYTES = 4 * MOST_BUFFERED_BYTES;

  private static final int FIRST_BUFFER_BYTES = 64;

  private final KeyRanges ranges;
  private final TaskContext task;
  private final StepReport report;
  private final ByteWriter[] messages;
  private final Resources pool;
  private final Combiner combiner;

  /** Buffers that have grown to their working size, and so are worth keeping for the next task. */
  private record Buffers(ByteWriter[] byGroup) implements AutoCloseable {
    @Override
    public void close() {}
  }

  MessageOutput(
      Function<Outbox, Combiner> combiners, BoundStep bound, KeyRanges ranges, TaskContext task) {
    super(bound, task, rows -> {});
    this.ranges = ranges;
    this.task = task;
    report = task.report().step(bound.defined().id());
    pool = task.worker().workerFor("exchange").resources();
    Buffers kept = pool.take(Buffers.class, Buffers.class);
    messages =
        kept == null
            ? Stream.generate(() -> new ByteWriter(FIRST_BUFFER_BYTES))
                .limit(ranges.groups())
                .toArray(ByteWriter[]::new)
            : kept.byGroup();
    combiner = combiners.apply(this);
  }

  @Override
  public void add(Batch rows) throws IOException {
    if (keepsFailedRows()) {
      List<Batch> sound = new ArrayList<>(1);
      isolatingFailures(
          rows,
          part -> {
            combiner.check(part);
            sound.add(part);
          });
      for (Batch part : sound) {
        combiner.add(part);
      }
    } else {
      combiner.add(rows);
    }
    if (bytesIn(0, ranges.groups()) > MOST_BUFFERED_BYTES) {
      send();
    }
  }

  @Override
  public void finish() throws IOException {
    combiner.finish();
    send();
    pool.keep(Buffers.class, new Buffers(messages));
  }

  @Override
  public ByteWriter to(int hash) {
    return messages[KeyHash.group(hash, messages.length)];
  }

  @Override
  public int[] byGroup(int[] hashes, int count) {
    int[] groups = new int[count];
    for (int index = 0; index < count; index++) {
      groups[index] = KeyHash.group(hashes[index], messages.length);
    }
    return GroupOrder.of(groups, messages.length).rows();
  }

  @Override
  public void keep(Batch rows) throws IOException {
    report.countOut(rows.size());
    task.write(BlockId.ROWS, rows);
  }

  private long bytesIn(int firstGroup, int endGroup) {
    long bytes = 0;
    for (int group = firstGroup; group < endGroup; group++) {
      bytes += messages[group].size();
    }
    return bytes;
  }

  /** Sends every message, in pages of a few megabytes. */
  private void send() throws IOException {
    boolean keepsBuffers =
        Arrays.stream(messages).mapToLong(message -> message.array().length).sum()
            <= MOST_KEPT_BYTES;
    for (int receiver = 0; receiver < ranges.tasks(); receiver++) {
      int last = ranges.firstGroup(receiver + 1);
      for (int first = ranges.firstGroup(receiver), end; first < last; first = end) {
        end = first;
        for (long bytes = 0; end < last && bytes < RowSizes.BATCH_BYTES; end++) {
          bytes += messages[end].size();
        }
        task.write(KeyRanges.bucketOf(receiver), page(first, end));
        for (int group = first; group < end; group++) {
          if (keepsBuffers) {
            messages[group].resize(0);
          } else {
            messages[group] = new ByteWriter(FIRST_BUFFER_BYTES);
          }
        }
      }
    }
  }

  private Batch page(int firstGroup, int endGroup) {
    ByteWriter data = new ByteWriter(ByteWriter.grownSize(0, bytesIn(firstGroup, endGroup)));
    long[] groups = new long[endGroup - firstGroup];
    int[] starts = new int[groups.length];
    int[] lengths = new int[groups.length];
    int count = 0;
    for (int group = firstGroup; group < endGroup; group++) {
      ByteWriter message = messages[group];
      if (message.size() > 0) {
        groups[count] = group;
        starts[count] = data.size();
        lengths[count++] = message.size();
        data.write(message.array(), 0, message.size());
      }
    }
    Vector bytes =
        new BytesVector(
            Primitive.BINARY, count, new Slices(data.array(), starts, lengths, count), null, null);
    return new Batch(List.of(bytes, new LongVector(Primitive.INT, count, groups, null)), count);
  }
}
