package dev.segue.execution.task;

import dev.segue.execution.reject.Rejects;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What one attempt of a task works with.
 *
 * @param number its place among all the tasks of the batch
 * @param nextRow the number that the next row gets, if a step asks for one
 * @param rejects where its bad records and the rows that its steps set aside go
 */
public record TaskContext(
    WorkerProcess worker,
    BatchInfo batch,
    int number,
    Task.Blocks blocks,
    TaskReport report,
    Rejects rejects,
    AtomicLong nextRow)
    implements Closeable {
  private static final int ROW_BITS = 40;

  /** Starts an attempt of the task with a number. */
  public static TaskContext open(
      WorkerProcess worker, BatchInfo batch, int task, Task.Blocks blocks) {
    TaskReport report = new TaskReport();
    return new TaskContext(
        worker,
        batch,
        task,
        blocks,
        report,
        new Rejects(batch, task, worker, blocks, report),
        new AtomicLong((long) task << ROW_BITS));
  }

  public Environment environment() {
    return worker.planner().environment(batch::timeMicros);
  }

  /** Writes rows to one of the task's buckets. */
  public void write(int bucket, Batch rows) throws IOException {
    report.write(blocks, bucket, rows);
  }

  /** Ends an attempt that has succeeded. */
  public TaskReport finish() throws IOException {
    rejects.finish();
    return report;
  }

  @Override
  public void close() throws IOException {
    rejects.close();
  }
}
