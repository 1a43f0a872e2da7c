package dev.segue.checkpoint.record;

import dev.segue.checkpoint.state.StateVersion;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.Watermarks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps of one stateful step.
 *
 * @param step its kind
 * @param name what the user called it
 * @param owner the stream or output that it stands in; null in a record of format 1
 * @param sources the names of the sources that it reads, sorted
 * @param outputs the ids of the outputs that it feeds
 * @param layout that of the bytes in its tables
 * @param hold the time that its last batch kept the watermark after it below
 * @param wakeAt the time of the clock at which it wants a batch
 */
public record StateRecord(
    String step,
    @Nullable String name,
    @Nullable String owner,
    List<String> sources,
    List<String> outputs,
    StateLayout layout,
    List<Table> tables,
    @Nullable Long hold,
    @Nullable Long wakeAt) {
  /**
   * One of its tables.
   *
   * @param folder its name under {@code state/}
   * @param schema null in a record of format 1
   */
  public record Table(String folder, @Nullable StateTable schema, StateVersion version) {}

  /** The entries in all its tables. */
  public long rows() {
    return tables.stream().mapToLong(table -> table.version().rows()).sum();
  }

  /** The watermark that its last batch closed with. */
  public long closedThrough() {
    return tables.stream()
        .mapToLong(table -> table.version().evictedThrough())
        .max()
        .orElse(Watermarks.NO_TIME);
  }

  /** Whether a batch has run it. */
  public boolean hasRun() {
    return tables.stream().anyMatch(table -> !table.version().equals(StateVersion.EMPTY));
  }

  /** This step after a batch. */
  public StateRecord after(
      StateLayout written, List<Table> versions, @Nullable Long heldAt, @Nullable Long wakes) {
    return new StateRecord(step, name, owner, sources, outputs, written, versions, heldAt, wakes);
  }

  @Override
  public String toString() {
    return step + (name == null ? "" : " `" + name + "`") + " with " + layout;
  }
}
