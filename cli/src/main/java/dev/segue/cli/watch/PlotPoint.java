package dev.segue.cli.watch;

import dev.segue.job.run.Progress;
import dev.segue.spi.source.Backlog;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One batch, as a point of the plots.
 *
 * @param millis when it ended, since 1970
 * @param seamsBefore how many seams this run had crossed before it
 * @param backlog what its sources left, in the unit that is furthest from done
 */
public record PlotPoint(
    long millis,
    long batchId,
    int seamsBefore,
    long rows,
    long batchMillis,
    long stateRows,
    @Nullable Backlog backlog) {
  static PlotPoint of(Progress batch, long millis, int seamsBefore) {
    long stateRows = 0;
    for (Progress.StateProgress step : batch.stateOperators()) {
      stateRows += step.numRowsTotal();
    }
    return new PlotPoint(
        millis,
        batch.batchId(),
        seamsBefore,
        batch.numInputRows(),
        batch.batchDuration(),
        stateRows,
        backlogOf(batch));
  }

  /** How much of the backlog is read, from 0 to 1. */
  double fraction() {
    return backlog == null ? 0 : fractionOf(backlog);
  }

  private static @Nullable Backlog backlogOf(Progress batch) {
    Map<String, Backlog> byUnit = new HashMap<>();
    for (Progress.SourceProgress source : batch.sources()) {
      Backlog own = source.backlog();
      if (own != null) {
        Backlog others = byUnit.get(own.unit());
        byUnit.put(
            own.unit(),
            others == null
                ? own
                : new Backlog(
                    own.waiting() + others.waiting(),
                    own.done() + others.done(),
                    own.unit(),
                    own.userLimited()));
      }
    }
    Backlog slowest = null;
    for (Backlog backlog : byUnit.values()) {
      slowest = slowest == null || fractionOf(backlog) < fractionOf(slowest) ? backlog : slowest;
    }
    return slowest;
  }

  private static double fractionOf(Backlog backlog) {
    return backlog.isEmpty() ? 1 : (double) backlog.done() / (backlog.done() + backlog.waiting());
  }
}
