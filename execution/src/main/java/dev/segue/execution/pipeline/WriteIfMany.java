package dev.segue.execution.pipeline;

import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.TaskContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a task's rows through some steps and into a sink as they come, once they are worth a file.
 * If they stay fewer, it keeps them in a block, so that several tasks' rows can share a file.
 */
public record WriteIfMany(List<BoundStep> steps, PipelineTask.Write write, long leastRows)
    implements PipelineTask.Destination {
  /** Large rows are worth a file sooner, and must not fill the heap while they wait. */
  private static final long MOST_WAITING_BYTES = 8 << 20;

  @Override
  public void drain(Pipeline.Feed rows, TaskContext task) throws IOException {
    try (Attempt attempt = new Attempt(task)) {
      attempt.drain(rows);
    }
  }

  private final class Attempt implements Closeable {
    private final TaskContext task;
    private final Pipeline pipeline;
    private final List<Batch> waiting = new ArrayList<>();
    private long waitingRows;
    private long waitingBytes;
    private @Nullable BatchConsumer head;
    private @Nullable SinkWriter writer;

    Attempt(TaskContext task) {
      this.task = task;
      pipeline = new Pipeline(task, this::stage);
    }

    void drain(Pipeline.Feed rows) throws IOException {
      pipeline.drive(() -> rows.into(this::accept));
      if (writer != null) {
        task.report().sink(write.output()).addStaged(task.number(), writer);
      }
      for (Batch batch : waiting) {
        task.write(BlockId.ROWS, batch);
      }
    }

    private void accept(Batch rows) throws IOException {
      try {
        holdOrPush(rows);
      } catch (SegueException e) {
        // The pipeline keeps the failure. What gave the rows gets a copy, since it adds its own
        // name.
        throw new SegueException(e.detail(), e).fatal();
      }
    }

    private void holdOrPush(Batch rows) throws IOException {
      if (head != null) {
        head.accept(rows);
        return;
      }
      waiting.add(rows);
      waitingRows += rows.size();
      waitingBytes += rows.estimateBytes();
      if (waitingRows >= leastRows || waitingBytes >= MOST_WAITING_BYTES) {
        head = pipeline.open(steps, (step, next) -> next);
        for (Batch batch : waiting) {
          head.accept(batch);
        }
        waiting.clear();
      }
    }

    private void stage(Batch rows) throws IOException {
      if (writer == null) {
        writer = write.open(task);
      }
      writer.write(rows);
      task.report().sink(write.output()).addRows(rows.size());
    }

    @Override
    public void close() throws IOException {
      pipeline.close();
      if (writer != null) {
        writer.close();
      }
    }
  }
}
