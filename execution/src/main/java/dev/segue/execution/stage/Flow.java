package dev.segue.execution.stage;

import dev.segue.execution.pipeline.Fragment;
import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.task.BoundStep;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A node's rows while a batch is being scheduled, as fragments in read order. Its only consumer
 * appends steps to it.
 */
public final class Flow {
  private final List<Fragment> fragments = new ArrayList<>();

  /** Rows that have no steps ahead of them yet. */
  public static Flow of(List<? extends TaskInput> inputs) {
    Flow flow = new Flow();
    if (!inputs.isEmpty()) {
      flow.fragments.add(new Fragment(List.copyOf(inputs), new ArrayList<>()));
    }
    return flow;
  }

  public List<Fragment> fragments() {
    return fragments;
  }

  boolean isEmpty() {
    return fragments.isEmpty();
  }

  /** About how many rows its inputs hold. */
  long rows() {
    return fragments.stream().mapToLong(Fragment::rows).sum();
  }

  boolean readsSplits() {
    return fragments.stream()
        .anyMatch(fragment -> fragment.inputs().get(0) instanceof TaskInput.Read);
  }

  /** Adds a step that works where the rows are. */
  Flow then(BoundStep step) {
    fragments.forEach(fragment -> fragment.steps().add(step));
    return this;
  }

  Flow then(List<BoundStep> steps) {
    steps.forEach(this::then);
    return this;
  }

  /** Adds another flow's rows after its own. */
  Flow followedBy(Flow other) {
    fragments.addAll(other.fragments);
    return this;
  }

  /**
   * Cuts it into runs of about equal size, in order. Stored rows can be cut anywhere, splits only
   * between them.
   */
  List<List<Fragment>> share(int tasks) {
    long each = rows() / tasks + 1;
    SortedMap<Long, List<Fragment>> shares = new TreeMap<>();
    long before = 0;
    for (Fragment fragment : fragments) {
      SortedMap<Long, List<TaskInput>> parts = new TreeMap<>();
      for (TaskInput input : fragment.inputs()) {
        long rows = Math.max(1, input.rows());
        if (input instanceof TaskInput.Stored stored) {
          for (long done = 0; done < rows; ) {
            long task = (before + done) / each;
            long end = Math.min(rows, (task + 1) * each - before);
            parts
                .computeIfAbsent(task, unused -> new ArrayList<>())
                .add(
                    new TaskInput.Stored(
                        stored.block(), stored.drops(), stored.from() + done, stored.from() + end));
            done = end;
          }
        } else {
          parts.computeIfAbsent((before + rows / 2) / each, unused -> new ArrayList<>()).add(input);
        }
        before += rows;
      }
      parts.forEach(
          (task, inputs) ->
              shares
                  .computeIfAbsent(task, unused -> new ArrayList<>())
                  .add(new Fragment(inputs, fragment.steps())));
    }
    return List.copyOf(shares.values());
  }
}
