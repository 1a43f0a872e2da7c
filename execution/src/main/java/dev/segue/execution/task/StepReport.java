package dev.segue.execution.task;

import dev.segue.checkpoint.record.Dropped;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.spi.step.Rejection;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one step did in a task, or in several. */
public final class StepReport implements Serializable {
  private final Map<String, List<StateUpdate.Result>> tables = new HashMap<>();
  private final long[] rejected = new long[Rejection.values().length];
  private final Set<Integer> partlyRead = new HashSet<>();
  private final Map<String, Long> rowsAdded = new HashMap<>();
  private long rowsIn;
  private long rowsOut;
  private long duplicates;
  private long hold = Long.MAX_VALUE;
  private long wakeAt = Long.MAX_VALUE;

  /** What each task did to one of its state tables. */
  public List<StateUpdate.Result> table(String name) {
    return tables.computeIfAbsent(name, unused -> new ArrayList<>());
  }

  /** A figure of those results, summed over all its tables. */
  public long sum(ToLongFunction<StateUpdate.Result> figure) {
    return tables.values().stream().flatMap(List::stream).mapToLong(figure).sum();
  }

  /** The inputs of which it has set aside rows that lack some columns. */
  public Set<Integer> partlyRead() {
    return partlyRead;
  }

  public void countIn(long rows) {
    rowsIn += rows;
  }

  public void countOut(long rows) {
    rowsOut += rows;
  }

  public long rowsIn() {
    return rowsIn;
  }

  /** Duplicates are dropped after their rows were counted as given. */
  public long rowsOut() {
    return rowsOut - duplicates;
  }

  public void countRows(String table, long added) {
    rowsAdded.merge(table, added, Long::sum);
  }

  /** By how much the rows in a table's blocks have grown. */
  public long rowsAddedTo(String table) {
    return rowsAdded.getOrDefault(table, 0L);
  }

  public void countRejected(Rejection reason, long rows) {
    rejected[reason.ordinal()] += rows;
  }

  public void countDuplicates(long rows) {
    duplicates += rows;
  }

  public Dropped dropped() {
    return new Dropped(
        rejected[Rejection.LATE.ordinal()],
        duplicates,
        0,
        rejected[Rejection.NO_EVENT_TIME.ordinal()],
        rejected[Rejection.FAILED.ordinal()]);
  }

  public void holdWatermark(long micros) {
    hold = Math.min(hold, micros);
  }

  /** The time that it keeps the watermark after it below, if any. */
  public @Nullable Long hold() {
    return hold == Long.MAX_VALUE ? null : hold;
  }

  public void wakeAt(long micros) {
    wakeAt = Math.min(wakeAt, micros);
  }

  /** The time of the clock at which it wants a batch, if any. */
  public @Nullable Long wakeAt() {
    return wakeAt == Long.MAX_VALUE ? null : wakeAt;
  }

  void addAll(StepReport later) {
    later.tables.forEach((name, results) -> table(name).addAll(results));
    Arrays.setAll(rejected, reason -> rejected[reason] + later.rejected[reason]);
    partlyRead.addAll(later.partlyRead);
    later.rowsAdded.forEach(this::countRows);
    rowsIn += later.rowsIn;
    rowsOut += later.rowsOut;
    duplicates += later.duplicates;
    holdWatermark(later.hold);
    wakeAt(later.wakeAt);
  }
}
