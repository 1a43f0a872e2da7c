package dev.segue.execution.task;

import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.model.bytes.ByteReader;
import dev.segue.model.bytes.KeyHash;
import dev.segue.model.error.SegueException;
import dev.segue.model.type.Primitive;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.BytesVector;
import dev.segue.model.vector.LongBuilder;
import dev.segue.model.vector.LongVector;
import dev.segue.model.vector.Vector;
import dev.segue.planner.analysis.Step;
import dev.segue.planner.step.KeyedOperation;
import dev.segue.planner.step.StepPlan;
import dev.segue.planner.step.Variables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a stateful step's receiver over a range of key groups. The rows that it gives go to the
 * bucket of rows; those that it drops from sender {@code s} are listed in the bucket {@code s + 1}.
 *
 * @param inputs the senders' parcels, in read order
 */
public record StateTask(
    BatchInfo batch,
    Step.Defined step,
    Variables variables,
    StateUpdate.Request request,
    List<BlockId> inputs)
    implements Task {
  /** Where one of several receivers' ranges starts, and so where the one before it ends. */
  public static int firstGroup(int receiver, int receivers) {
    return receiver * KeyHash.GROUPS / receivers;
  }

  static KeyedOperation operationOf(
      Step.Defined step, Variables variables, WorkerProcess worker, BatchInfo batch) {
    try {
      StepPlan.Stateful plan =
          (StepPlan.Stateful)
              worker.plan(step, step.properties().bind(variables), batch::timeMicros);
      return plan.operation();
    } catch (SegueException e) {
      throw step.blame(e);
    }
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    TaskReport report = new TaskReport();
    TaskReport.StateReport state = report.state(((Step.Stateful) step.role()).rank());
    Outcome outcome = new Outcome(blocks, report, new ArrayList<>());
    KeyedOperation.Receiver receiver =
        operationOf(step, variables, worker, batch).receiver(batch.watermarks(), outcome);
    Map<Integer, List<KeyedOperation.Message>> messages = unpack(blocks);
    try (StateUpdate update = worker.stateStores().begin(request)) {
      for (int group = request.firstGroup(); group < request.endGroup(); group++) {
        worker.heap().check();
        receiver.receive(group, messages.getOrDefault(group, List.of()), update.group(group));
      }
      receiver.finish();
      state.results.add(update.finish());
    } catch (SegueException e) {
      throw step.blame(e);
    }
    for (int sender = 0; sender < outcome.drops.size(); sender++) {
      Vector rows = outcome.drops.get(sender).build();
      state.duplicates += rows.size();
      report.write(blocks, sender + 1, new Batch(List.of(rows), rows.size()));
    }
    return report;
  }

  private Map<Integer, List<KeyedOperation.Message>> unpack(Blocks blocks) {
    Map<Integer, List<KeyedOperation.Message>> messages = new HashMap<>();
    for (BlockId block : inputs) {
      for (Batch parcel : blocks.read(block)) {
        long[] groups = ((LongVector) parcel.column(0)).values();
        BytesVector bytes = (BytesVector) parcel.column(1);
        for (int row = 0; row < parcel.size(); row++) {
          messages
              .computeIfAbsent((int) groups[row], unused -> new ArrayList<>())
              .add(
                  new KeyedOperation.Message(
                      block.task(),
                      new ByteReader(bytes.data(), bytes.start(row), bytes.length(row))));
        }
      }
    }
    return messages;
  }

  private record Outcome(Blocks blocks, TaskReport report, List<LongBuilder> drops)
      implements KeyedOperation.Results {
    @Override
    public void emit(Batch rows) throws IOException {
      report.write(blocks, BlockId.ROWS, rows);
    }

    @Override
    public void drop(int sender, int row) {
      while (drops.size() <= sender) {
        drops.add(new LongBuilder(Primitive.INT, 64));
      }
      drops.get(sender).append(row);
    }
  }
}
