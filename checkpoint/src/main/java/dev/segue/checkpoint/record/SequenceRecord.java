package dev.segue.checkpoint.record;

import dev.segue.job.run.Seam;
import dev.segue.job.run.SequenceStatus;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps of one sequence. The children before the active one are drained.
 *
 * @param removed drained children that the job no longer has; their exports stay
 * @param removable whether a later run may leave it out of its union
 * @param outputs the ids of the outputs that it feeds, all of which it may leave with
 * @param columns what its children meet in, if it ever had more than one
 */
public record SequenceRecord(
    List<ChildRecord> removed,
    List<ChildRecord> children,
    int activeChildIndex,
    boolean removable,
    List<String> outputs,
    @Nullable StructType columns,
    Phase phase,
    List<Seam> seams,
    Dropped droppedAtSeam) {
  /** How far the active child has come. */
  public enum Phase {
    /** The move to it is committed, but it has not been opened, so the seam is not yet reported. */
    ARRIVED,
    READING,
    /** It is the final child, and has had no backlog at least once. */
    CAUGHT_UP
  }

  public ChildRecord active() {
    return children.get(activeChildIndex);
  }

  public boolean isAtFinalChild() {
    return activeChildIndex == children.size() - 1;
  }

  /** The exports of every drained child. */
  public Map<String, StoredValue> exports() {
    Map<String, StoredValue> values = new LinkedHashMap<>();
    removed.forEach(child -> values.putAll(child.values()));
    children.forEach(child -> values.putAll(child.values()));
    return values;
  }

  public SequenceRecord withActive(ChildRecord changed) {
    List<ChildRecord> all = new ArrayList<>(children);
    all.set(activeChildIndex, changed);
    return new SequenceRecord(
        removed, all, activeChildIndex, removable, outputs, columns, phase, seams, droppedAtSeam);
  }

  /** At the next child. */
  public SequenceRecord across(Seam seam, Dropped sofar) {
    List<Seam> all = new ArrayList<>(seams);
    all.add(seam);
    return new SequenceRecord(
        removed,
        children,
        activeChildIndex + 1,
        removable,
        outputs,
        columns,
        Phase.ARRIVED,
        all,
        sofar);
  }

  /** In another phase, with more known of the last seam if there is one. */
  public SequenceRecord entering(Phase next, UnaryOperator<Seam> amend) {
    List<Seam> all = new ArrayList<>(seams);
    if (!all.isEmpty()) {
      all.add(amend.apply(all.remove(all.size() - 1)));
    }
    return new SequenceRecord(
        removed, children, activeChildIndex, removable, outputs, columns, next, all, droppedAtSeam);
  }

  SequenceStatus status() {
    List<SequenceStatus.Child> shown = new ArrayList<>();
    for (ChildRecord child : children) {
      int order = Integer.compare(shown.size(), activeChildIndex);
      shown.add(
          new SequenceStatus.Child(
              child.name(),
              order < 0
                  ? SequenceStatus.State.DRAINED
                  : order == 0 ? SequenceStatus.State.ACTIVE : SequenceStatus.State.WAITING,
              child.rows()));
    }
    return new SequenceStatus(activeChildIndex, shown);
  }
}
