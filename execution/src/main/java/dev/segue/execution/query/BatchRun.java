package dev.segue.execution.query;

import dev.segue.execution.commit.Committer;
import dev.segue.execution.commit.OpenOutput;
import dev.segue.execution.pipeline.Delivery;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.pipeline.TimeProbe;
import dev.segue.execution.sequence.SequentialUnionExecution;
import dev.segue.execution.stage.BatchInputs;
import dev.segue.execution.stage.Scheduler;
import dev.segue.execution.stage.Stages;
import dev.segue.execution.stage.StaticTables;
import dev.segue.execution.state.StateVersions;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.watermark.EdgeWatermarks;
import dev.segue.execution.watermark.WatermarkTracker;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs the stages of one micro-batch, starting from the query's current positions, state and
 * watermarks.
 */
record BatchRun(
    List<SequentialUnionExecution> sequences,
    WatermarkTracker tracker,
    EdgeWatermarks watermarks,
    StateVersions state,
    BatchInfo batch,
    Map<String, Expression.Literal> carried)
    implements BatchInputs {
  /** Stages every output, and returns the rows of those whose sinks have no writers. */
  Map<String, Iterable<Batch>> run(
      PlanGraph plan,
      Stages stages,
      Committer committer,
      StaticTables tables,
      PlannerContext planner)
      throws IOException {
    Variables variables =
        new Variables(planner.settings().params())
            .with(Map.of(Variables.BATCH_ID, new Expression.Literal(Primitive.BIGINT, batch.id())));
    for (SequentialUnionExecution sequence : sequences) {
      variables = variables.with(sequence.exports());
    }
    Scheduler scheduler = new Scheduler(plan, stages, this, tables, planner, variables);
    Map<String, Iterable<Batch>> rows = new HashMap<>();
    for (PlanNode root : plan.roots()) {
      Operation.Write write = root.operation(Operation.Write.class);
      String output = write.id();
      OpenOutput open = committer.output(output);
      Optional<SinkWriter.Factory> writers = open.sink().writers();
      if (writers.isPresent()) {
        scheduler.write(root, new PipelineTask.Write(output, writers.get()));
      } else if (stages.isOnCluster()
          && open.sink().takesRowsInTasks()
          && write.output().mode() == OutputMode.APPEND
          && root.output().changes() == null) {
        stages.deliver(
            scheduler.rowsOf(root),
            new Delivery(
                output,
                write.output().to().name(),
                write.output().to().properties(),
                root.output(),
                committer.runOf(open, null)));
      } else {
        rows.put(output, stages.collect(scheduler.rowsOf(root), output));
      }
    }
    scheduler.completeRejects();
    return rows;
  }

  @Override
  public int activeChild(Operation.Sequence sequence) {
    return sequences.get(sequence.index()).activeChildIndex();
  }

  @Override
  public List<TaskInput.Read> reads(Operation.Scan scan) {
    List<TaskInput.Read> reads = new ArrayList<>();
    sequences.stream()
        .flatMap(sequence -> sequence.sources().stream())
        .filter(source -> source.scan().name().equals(scan.name()))
        .forEach(
            source -> {
              List<TimeProbe> probes = tracker.probesFor(source);
              source
                  .splits()
                  .forEach(
                      split ->
                          reads.add(
                              new TaskInput.Read(scan.name(), reads.size(), split, probes, false)));
            });
    return reads;
  }

  @Override
  public StepState stateOf(PlanNode node, TaskReport sofar) {
    return state.forBatch(
        node, batch.id(), watermarks.fix(node, before -> sofar.step(before.id()).hold()));
  }
}
