package dev.segue.execution.query;

import dev.segue.api.internal.RowFunction;
import dev.segue.execution.task.TaskOutOfMemoryError;
import dev.segue.model.error.Location;
import dev.segue.model.error.SegueException;
import dev.segue.model.plan.Component;
import dev.segue.model.query.Progress;
import dev.segue.model.query.RunOptions;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Names what filled the heap. The allocation that failed says little, so this goes by what the
 * query keeps there.
 *
 * @param lastBatch the progress of this run's last batch, which has the sizes of the state
 */
record HeapDiagnosis(Setting setting, PlanNode plan, @Nullable Progress lastBatch) {
  private static final String USERS_OBJECTS = "the objects that its Java code keeps";

  /** What the stateless steps and the sinks keep that grows without a limit, by their names. */
  private static final Map<String, String> KEPT =
      Map.ofEntries(
          Map.entry("join", "its static table"),
          Map.entry("top", "the rows that it ranks"),
          Map.entry("operator", USERS_OBJECTS),
          Map.entry(RowFunction.MAP, USERS_OBJECTS),
          Map.entry(RowFunction.FLAT_MAP, USERS_OBJECTS),
          Map.entry(RowFunction.FILTER, USERS_OBJECTS),
          Map.entry("foreachBatch", USERS_OBJECTS),
          Map.entry("memory", "the rows of its table"));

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
    return plan.stepsIn(Step.Stateful.class).stream()
        .max(Comparator.comparingLong(step -> sizes.get(rankOf(step)).memoryUsedBytes()))
        .map(step -> stateOf(step, sizes.get(rankOf(step))));
  }

  private List<Holder> suspects(OutOfMemoryError failure) {
    List<Holder> holders = new ArrayList<>();
    for (Step.Defined step : plan.stepsIn(Step.Stateless.class)) {
      String contents = KEPT.get(step.name());
      if (contents != null) {
        holders.add(new Holder(step.name(), locationOf(step), contents, false));
      }
    }
    if (failure instanceof TaskOutOfMemoryError inTask) {
      inTask
          .statefulStep()
          .map(
              step ->
                  new Holder(
                      step.name(), locationOf(step), "its state, and this batch's keys", true))
          .ifPresent(holders::add);
    }
    Component sink = setting.job().to();
    String contents = KEPT.get(sink.name());
    if (contents != null) {
      holders.add(new Holder(sink.name(), sink.location(), contents, false));
    }
    return holders;
  }

  private boolean isStateOnHeap() {
    return setting.options().state() == RunOptions.StateBackend.MEMORY;
  }

  private static Holder stateOf(Step.Defined step, Progress.StateProgress size) {
    String contents =
        "its state: "
            + size.numRowsTotal()
            + " keys in "
            + (size.memoryUsedBytes() >> 20)
            + " MB at the last commit";
    return new Holder(step.name(), locationOf(step), contents, true);
  }

  private static int rankOf(Step.Defined step) {
    return ((Step.Stateful) step.role()).rank();
  }

  private static Location locationOf(Step.Defined step) {
    return step.properties().properties().location();
  }
}
