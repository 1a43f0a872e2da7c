package dev.segue.execution.query;

import dev.segue.execution.start.QueryContext;
import dev.segue.execution.task.TaskOutOfMemoryError;
import dev.segue.job.Output;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Names what filled the heap. The allocation that failed says little, so this goes by what the
 * query keeps there.
 */
record HeapDiagnosis(QueryContext query, PlanGraph plan) {
  private static final String USERS_OBJECTS = "the objects that its code keeps";

  /** A step or a sink, and what it keeps on the heap. */
  private record Holder(String name, Location location, String contents) {
    String describe() {
      return "`" + name + "`" + (location.isKnown() ? " at " + location : "") + ": " + contents;
    }
  }

  SegueException explain(OutOfMemoryError failure) {
    long heapBytes = Runtime.getRuntime().maxMemory();
    List<Holder> holders = suspects(failure);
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

    return error.withNote("SEGUE_JAVA_OPTS=-Xmx gives more heap. Nothing committed is lost.");
  }

  private List<Holder> suspects(OutOfMemoryError failure) {
    List<Holder> holders = new ArrayList<>();
    for (Operation.Apply apply : plan.operations(Operation.Apply.class)) {
      contentsOf(apply)
          .ifPresent(
              contents ->
                  holders.add(new Holder(apply.step().name(), apply.step().location(), contents)));
    }
    if (failure instanceof TaskOutOfMemoryError inTask) {
      inTask
          .statefulStep()
          .map(
              step ->
                  new Holder(step.name(), step.location(), "this batch's keys, with their state"))
          .ifPresent(holders::add);
    }
    for (Output output : query.job().outputs()) {
      if (holdsJavaObject(output.to().properties())) {
        holders.add(
            new Holder(
                output.to().name(), output.to().location(), "the rows or objects that it keeps"));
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
}
