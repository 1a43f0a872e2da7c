package dev.segue.cli.watch;

import dev.segue.model.query.Progress;
import java.time.Duration;

/** What one run has done so far. */
public record Totals(
    long batches,
    long rowsRead,
    long rowsWritten,
    long lateRows,
    long malformedRows,
    long escapedFormulas,
    Duration elapsed) {
  static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, Duration.ZERO);

  Totals plus(Progress batch) {
    long late = 0;
    for (Progress.StateProgress step : batch.stateOperators()) {
      late += step.numRowsDroppedByWatermark();
    }
    return new Totals(
        batches + 1,
        rowsRead + batch.numInputRows(),
        rowsWritten + Math.max(0, batch.sink().numOutputRows()),
        lateRows + late,
        malformedRows + batch.numMalformedRows(),
        escapedFormulas
            + batch.sink().metrics().getOrDefault(Progress.SinkProgress.ESCAPED_FORMULAS, 0L),
        elapsed);
  }

  Totals after(Duration time) {
    return new Totals(
        batches, rowsRead, rowsWritten, lateRows, malformedRows, escapedFormulas, time);
  }
}
