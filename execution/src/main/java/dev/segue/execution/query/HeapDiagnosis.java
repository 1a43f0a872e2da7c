package dev.segue.execution.query;

import dev.segue.execution.start.QueryContext;
import dev.segue.execution.task.TaskOutOfMemoryError;
import dev.segue.job.Output;
import dev.segue.job.run.Progress;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Names what filled the heap. The allocation that failed says little, so this goes by what the
 * query keeps there.
 *
 * @param lastBatch the progress of this run's last batch, which has the sizes of the state
 */
record HeapDiagnosis(QueryContext query, PlanGraph plan, @Nullable Progress lastBatch) {
  private static final String USERS_OBJECTS = "the objects that its code keeps";

  /** A step or a sink, and what it keeps on the heap. */
  private record Holder(String name, Location location, String contents, boolean isState) {
    String describe() {
      return "`" + name + "`" + (location.isKnown() ? " at " + location : "") + ": " + contents;
    }
  }

  SegueException explain(OutOfMemoryError failure) {
    long heapBytes = Runtime.getRuntime().maxMemory();
    List<Holder> holders = largeState(heapBytes).map(List::of).orElseGet(() -> suspects(failure));
    SegueException error =
        new SegueException(
            "ran out of memory, with a heap of " + (heapBytes >> 20) + " MB.", failure);
    if (holders.isEmpty()) {
      error
          .withNote(
              "No step keeps much, so the rows of one batch filled it, or the application did.")
          .withNote("Lower the source's `maxRowsPerTrigger` or `maxOffsetsPerTrigger`.");
    } else if (holders.size() == 1) {
      Holder holder = holders.get(0);
      error
          .within(holder.name())
          .at(holder.location())
          .withNote("The heap held " + holder.contents() + ".");
    } else {
      holders.forEach(holder -> error.withNote("Held by " + holder.describe() + "."));
    }
    if (isStateOnHeap() && holders.stream().anyMatch(Holder::isState)) {
      error.withNote("`--state rocksdb` keeps state on disk.");
    }
    return error.withNote("SEGUE_JAVA_OPTS=-Xmx gives more heap. Nothing committed is lost.");
  }

  /** The largest state, if all state together takes a quarter of the heap. */
  private Optional<Holder> largeState(long heapBytes) {
    if (lastBatch == null || !isStateOnHeap()) {
      return Optional.empty();
    }
    List<Progress.StateProgress> sizes = lastBatch.stateOperators();
    if (sizes.stream().mapToLong(Progress.StateProgress::memoryUsedBytes).sum() < heapBytes / 4) {
      return Optional.empty();
    }
    List<PlanNode> steps = plan.nodes(PlanNode::keepsState);
    return IntStream.range(0, steps.size())
        .boxed()
        .max(Comparator.comparingLong(step -> sizes.get(step).memoryUsedBytes()))
        .map(step -> stateOf(steps.get(step).step(), sizes.get(step)));
  }

  private List<Holder> suspects(OutOfMemoryError failure) {
    List<Holder> holders = new ArrayList<>();
    for (Operation.Apply apply : plan.operations(Operation.Apply.class)) {
      contentsOf(apply)
          .ifPresent(
              contents ->
                  holders.add(
                      new Holder(apply.step().name(), apply.step().location(), contents, false)));
    }
    if (failure instanceof TaskOutOfMemoryError inTask) {
      inTask
          .statefulStep()
          .map(
              step ->
                  new Holder(
                      step.name(), step.location(), "its state, and this batch's keys", true))
          .ifPresent(holders::add);
    }
    for (Output output : query.job().outputs()) {
      if (holdsJavaObject(output.to().properties())) {
        holders.add(
            new Holder(
                output.to().name(),
                output.to().location(),
                "the rows or objects that it keeps",
                false));
      }
    }
    return holders;
  }

  /** What a step keeps besides its state that grows without a limit. */
  private static Optional<String> contentsOf(Operation.Apply apply) {
    Step step = apply.step();
    if (step.distributions().contains(Distribution.Broadcast.class)) {
      return Optional.of("its static table");
    } else if (step.distributions().contains(Distribution.Single.class)) {
      return Optional.of("the rows that it gathers from a batch");
    }
    return apply.lineage().opaque() || holdsJavaObject(step.properties().properties())
        ? Optional.of(USERS_OBJECTS)
        : Optional.empty();
  }

  private static boolean holdsJavaObject(Node properties) {
    return properties instanceof Node.Entries keys
        ? keys.entries().values().stream().anyMatch(HeapDiagnosis::holdsJavaObject)
        : properties instanceof Node.Attached attached && !(attached.value() instanceof Expression);
  }

  private boolean isStateOnHeap() {
    return query.options().state() == RunOptions.StateBackend.MEMORY;
  }

  private static Holder stateOf(Step step, Progress.StateProgress size) {
    String contents =
        "its state: "
            + size.numRowsTotal()
            + " keys in "
            + (size.memoryUsedBytes() >> 20)
            + " MB at the last commit";
    return new Holder(step.name(), step.location(), contents, true);
  }
}
