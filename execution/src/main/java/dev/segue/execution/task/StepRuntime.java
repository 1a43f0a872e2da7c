package dev.segue.execution.task;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The context that a step's operators and combiners get in a task. Only stateful ones get a key
 * group.
 */
public class StepRuntime implements OperatorContext {
  private final BoundStep bound;
  private final TaskContext task;
  private BatchConsumer out;

  public StepRuntime(BoundStep bound, TaskContext task, BatchConsumer out) {
    this.bound = bound;
    this.task = task;
    this.out = out;
  }

  @Override
  public final void emit(Batch rows) throws IOException {
    out.accept(rows);
  }

  @Override
  public final long batchId() {
    return task.batch().id();
  }

  @Override
  public final long numberRows(int count) {
    return task.nextRow().getAndAdd(count);
  }

  @Override
  public final Watermarks watermarks() {
    return bound.watermarks();
  }

  /** A table with a row missing would change every batch, so none of its rows is passed over. */
  @Override
  public final boolean keepsFailedRows() {
    return !task.batch().stopsAtBadRows() && !bound.defined().output().bounded();
  }

  @Override
  public final void reject(Rejection reason, StructType columns, Batch rows, String message)
      throws IOException {
    task.rejects()
        .setAside(bound.defined(), Math.max(0, bound.input()), reason, columns, rows, message);
  }

  @Override
  public final <T> T table(int input, Class<T> type, Function<List<Batch>, T> build) {
    return task.worker()
        .built(
            bound.defined(),
            input,
            requireNonNull(bound.tables().get(input), "the input is not broadcast"),
            type,
            build);
  }

  /**
   * Runs some work over an input's rows. If the job keeps failed rows, it finds each of those by
   * halving, and sets it aside.
   *
   * @param work throws for a row before it has changed anything, and may emit
   */
  public final void isolatingFailures(Batch rows, BatchConsumer work) throws IOException {
    if (!keepsFailedRows()) {
      work.accept(rows);
      return;
    }
    HeldOutput held = new HeldOutput(out);
    BatchConsumer next = out;
    out = held;
    SegueException failure = null;
    try {
      work.accept(rows);
    } catch (SegueException e) {
      failure = e;
    } finally {
      out = next;
    }
    if (failure == null) {
      held.release();
    } else if (failure.isFatal() || held.isReleased()) {
      throw failure;
    } else if (rows.size() == 1) {
      reject(
          Rejection.FAILED,
          bound.defined().input(Math.max(0, bound.input())).schema(),
          rows,
          failure.detail());
    } else {
      int half = rows.size() / 2;
      isolatingFailures(rows.select(Vectors.range(0, half), half), work);
      isolatingFailures(
          rows.select(IntStream.range(half, rows.size()).toArray(), rows.size() - half), work);
    }
  }

  /**
   * Holds rows back until their input is known not to fail, unless they grow too large for that.
   */
  private static final class HeldOutput implements BatchConsumer {
    private static final long MOST_BYTES = 64 << 20;

    private final BatchConsumer out;
    private final List<Batch> batches = new ArrayList<>(1);
    private long bytes;
    private boolean isReleased;

    HeldOutput(BatchConsumer out) {
      this.out = out;
    }

    @Override
    public void accept(Batch rows) throws IOException {
      // Most steps give only one batch, so the first one's size is not measured.
      bytes += batches.isEmpty() ? 0 : rows.estimateBytes();
      batches.add(rows);
      if (isReleased || bytes > MOST_BYTES) {
        release();
      }
    }

    boolean isReleased() {
      return isReleased;
    }

    void release() throws IOException {
      isReleased = true;
      for (Batch rows : batches) {
        out.accept(rows);
      }
      batches.clear();
    }
  }
}
