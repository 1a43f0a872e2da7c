package dev.segue.execution.task;

import dev.segue.model.connector.StagingSink;
import dev.segue.model.vector.BatchConsumer;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.step.Variables;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Pushes lanes through their steps, in order, into one destination.
 *
 * @param number its place among all the tasks of the batch
 */
public record PipelineTask(BatchInfo batch, int number, List<Lane> lanes, Destination destination)
    implements Task {
  /** Where a stage's rows end. */
  public sealed interface Destination extends Serializable {}

  /** In a block. */
  public record Keep() implements Destination {}

  /** In a staging sink. */
  public record Write(StagingSink.Writers writers) implements Destination {}

  /** With a stateful step's senders. Receiver {@code r} gets the bucket {@code r + 1}. */
  public record Send(Step.Defined step, Variables variables, int receivers)
      implements Destination {}

  @Override
  public List<BlockId> inputs() {
    Set<BlockId> blocks = new LinkedHashSet<>();
    for (Lane lane : lanes) {
      if (lane.input() instanceof Lane.Stored stored) {
        blocks.add(stored.block());
        blocks.addAll(stored.drops());
      }
    }
    return List.copyOf(blocks);
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    TaskReport report = new TaskReport();
    try (Rejects rejects = new Rejects(batch, number, worker, report)) {
      LaneReader reader = new LaneReader(worker, batch, blocks, report, rejects);
      if (destination instanceof Write write) {
        try (StagingSink.Writer writer =
            write.writers().open(worker.workerFor("sink"), batch.id(), number)) {
          push(
              worker,
              reader,
              report,
              rows -> {
                writer.write(rows);
                report.writtenRows += rows.size();
              });
          writer.finish().ifPresent(report.staged()::add);
          report.sinkMetrics().putAll(writer.metrics());
        }
      } else if (destination instanceof Send send) {
        Mailroom mailroom = new Mailroom(send, worker, batch, blocks, report, rejects);
        push(worker, reader, report, mailroom::send);
        mailroom.finish();
      } else {
        push(worker, reader, report, rows -> report.write(blocks, BlockId.ROWS, rows));
      }
      rejects.finish();
    }
    return report;
  }

  /**
   * Neighbouring lanes with the same steps share one pipeline, which a step that sees the whole
   * batch relies on.
   */
  private void push(WorkerProcess worker, LaneReader reader, TaskReport report, BatchConsumer end)
      throws IOException {
    for (int from = 0; from < lanes.size(); ) {
      List<Lane.BoundStep> steps = lanes.get(from).steps();
      int to = from + 1;
      while (to < lanes.size() && lanes.get(to).steps().equals(steps)) {
        to++;
      }
      List<Lane> alike = lanes.subList(from, to);
      try (Pipeline pipeline = new Pipeline(worker, batch, report, end)) {
        pipeline.run(
            steps,
            out -> {
              for (Lane lane : alike) {
                reader.read(lane, out);
              }
            });
      }
      from = to;
    }
  }
}
