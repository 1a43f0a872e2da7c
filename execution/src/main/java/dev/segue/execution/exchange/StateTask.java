package dev.segue.execution.exchange;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.pipeline.Pipeline;
import dev.segue.execution.pipeline.PipelineTask;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BoundStep;
import dev.segue.execution.task.LentPlan;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.StepRuntime;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.planner.graph.Step;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.Operator;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Runs a stateful step's operator over a range of key groups. The rows that it gives go to the
 * destination, and those that it drops are listed in their sender's bucket.
 *
 * @param number its place among all the tasks of the batch
 * @param requests one for each of the step's tables
 * @param pages the blocks of each keyed input, in read order
 */
public record StateTask(
    BatchInfo batch,
    int number,
    BoundStep bound,
    List<StateUpdate.Request> requests,
    SortedMap<Integer, List<BlockId>> pages,
    PipelineTask.Destination destination)
    implements Task {
  @Override
  public List<BlockId> inputs() {
    return pages.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    try (TaskContext task = TaskContext.open(worker, batch, number, blocks)) {
      destination.drain(out -> operate(task, out), task);
      return task.finish();
    }
  }

  private void operate(TaskContext task, BatchConsumer out) throws IOException {
    Step step = bound.defined();
    WorkerProcess worker = task.worker();
    try (LentPlan plan = worker.borrowPlan(bound, batch.timeMicros());
        WorkerProcess.LentOperator lent = worker.statefulOperator(step, plan);
        Groups groups = new Groups(task, out);
        Resources opened = new Resources()) {
      Operator operator = lent.operator();
      operator.register(bound.variables());
      SortedMap<Integer, PartitionedInput> inputs = new TreeMap<>();
      int firstGroup = requests.get(0).firstGroup();
      int endGroup = requests.get(0).endGroup();
      for (Map.Entry<Integer, List<BlockId>> sent : pages.entrySet()) {
        PartitionedInput input = new PartitionedInput(step, sent.getKey(), worker.heldPageBytes());
        opened.keep(sent.getKey(), input);
        input.load(sent.getValue(), task.blocks(), firstGroup, endGroup);
        inputs.put(sent.getKey(), input);
      }
      for (int group = firstGroup; group < endGroup; group++) {
        worker.heap().check();
        groups.enter(group);
        operator.beginGroup(groups);
        for (Map.Entry<Integer, PartitionedInput> input : inputs.entrySet()) {
          input.getValue().take(group, rows -> operator.process(input.getKey(), rows, groups));
        }
        operator.onWatermark(groups);
      }
      operator.finish(groups);
      groups.finish();
    } catch (SegueException e) {
      throw step.blame(e);
    }
  }

  /** The context of the step's operator, which moves from group to group. */
  private final class Groups extends StepRuntime implements Closeable {
    private final TaskContext task;
    private final StepReport report;
    private final List<String> names;
    private final List<StateUpdate> updates;
    private final KeyValueStore[] stores;
    private final List<LongBuilder> drops = new ArrayList<>();
    private int current;

    Groups(TaskContext task, BatchConsumer out) {
      super(
          bound, task, Pipeline.counting(task.report().step(bound.defined().id())::countOut, out));
      this.task = task;
      report = task.report().step(bound.defined().id());
      names =
          requireNonNull(bound.defined().state()).tables().stream().map(StateTable::name).toList();
      updates = requests.stream().map(task.worker().stateStores()::begin).toList();
      stores = new KeyValueStore[updates.size()];
    }

    void enter(int group) throws IOException {
      current = group;
      for (int table = 0; table < stores.length; table++) {
        stores[table] = updates.get(table).group(group);
      }
    }

    @Override
    public KeyValueStore state(String table) {
      int index = names.indexOf(table);
      if (index < 0) {
        throw Names.unknown("state table", table, names).fatal();
      }
      return stores[index];
    }

    @Override
    public boolean isGroupOf(int hash) {
      return KeyHash.group(hash, batch.keyGroups()) == current;
    }

    @Override
    public void drop(int sender, int row) {
      while (drops.size() <= sender) {
        drops.add(new LongBuilder(Primitive.INT, 64));
      }
      drops.get(sender).append(row);
    }

    @Override
    public void holdWatermark(long micros) {
      report.holdWatermark(micros);
    }

    @Override
    public void wakeAt(long micros) {
      report.wakeAt(micros);
    }

    @Override
    public void countRows(String table, long added) {
      report.countRows(table, added);
    }

    void finish() throws IOException {
      for (int table = 0; table < stores.length; table++) {
        report.table(names.get(table)).add(updates.get(table).finish());
      }
      for (int sender = 0; sender < drops.size(); sender++) {
        Vector rows = drops.get(sender).build();
        report.countDuplicates(rows.size());
        task.write(KeyRanges.bucketOf(sender), new Batch(List.of(rows), rows.size()));
      }
    }

    @Override
    public void close() {
      updates.forEach(Resources::discard);
    }
  }
}
