package dev.segue.execution.pipeline;

import dev.segue.execution.task.TaskContext;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands a task's rows straight to a sink of its own, which {@link Sink#takesRowsInTasks} allows.
 * The process keeps that sink for later tasks.
 *
 * @param kind the name of the sink's definition
 * @param options as the job has them
 */
public record Delivery(String output, String kind, Node options, StreamType rows, Sink.Run run)
    implements PipelineTask.Destination {
  /** A sink waits for each commit, so small ones would be slow. */
  private static final long COMMIT_BYTES = 16 << 20;

  @Override
  public void drain(Pipeline.Feed feed, TaskContext task) throws IOException {
    Resources pool = task.worker().workerFor("sink " + output).resources();
    Sink kept = pool.take(Sink.class, Sink.class);
    PlannerContext planner = task.worker().planner();
    Sink sink = kept == null ? create(planner.catalog().sink(kind), planner) : kept;
    try {
      if (kept == null) {
        sink.start(run);
      }
      Commits commits = new Commits(sink, task);
      feed.into(commits);
      commits.flush();
    } catch (IOException | RuntimeException | Error e) {
      Resources.discard(sink);
      throw e;
    }
    pool.keep(Sink.class, sink);
  }

  private <O extends Record> Sink create(SinkDefinition<O> definition, PlannerContext planner) {
    OutputContext context = new OutputContext(planner, rows, OutputMode.APPEND);
    return definition.create(context.read(definition, options), context);
  }

  private final class Commits implements BatchConsumer {
    private final Sink sink;
    private final TaskContext task;
    private final List<Batch> waiting = new ArrayList<>();
    private long bytes;

    Commits(Sink sink, TaskContext task) {
      this.sink = sink;
      this.task = task;
    }

    @Override
    public void accept(Batch batch) throws IOException {
      task.report().sink(output).addRows(batch.size());
      waiting.add(batch);
      bytes += batch.estimateBytes();
      if (bytes >= COMMIT_BYTES) {
        flush();
      }
    }

    void flush() throws IOException {
      if (!waiting.isEmpty()) {
        sink.commit(Sink.Commit.ofRows(task.batch().id(), waiting));
        waiting.clear();
        bytes = 0;
      }
    }
  }
}
