package dev.segue.api;

import dev.segue.job.run.Progress;
import java.util.Collections;
import java.util.Map;

/** What a stateful step did in one batch. */
public final class StateOperatorProgress {
  private final Progress.StateProgress state;

  StateOperatorProgress(Progress.StateProgress state) {
    this.state = state;
  }

  /** The step's name. */
  public String operatorName() {
    return state.operatorName();
  }

  /** The keys that it holds. */
  public long numRowsTotal() {
    return state.numRowsTotal();
  }

  /** The keys that it added or changed. */
  public long numRowsUpdated() {
    return state.numRowsUpdated();
  }

  /** The keys that it evicted. */
  public long numRowsRemoved() {
    return state.numRowsRemoved();
  }

  /** The rows that were late. */
  public long numRowsDroppedByWatermark() {
    return state.numRowsDroppedByWatermark();
  }

  /** About the memory that its state takes. */
  public long memoryUsedBytes() {
    return state.memoryUsedBytes();
  }

  /** Counts that only some steps have. */
  public Map<String, Long> customMetrics() {
    return Collections.unmodifiableMap(state.customMetrics());
  }

  @Override
  public String toString() {
    return Reports.json(state);
  }
}
