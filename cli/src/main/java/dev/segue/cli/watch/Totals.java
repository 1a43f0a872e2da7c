package dev.segue.cli.watch;

import dev.segue.job.run.Progress;
import dev.segue.spi.sink.SinkWriter;
import java.time.Duration;

/** What one run has done so far. */
public record Totals(
    long batches,
    long rowsRead,
    long rowsWritten,
    long lateRows,
    long malformedRows,
    long rowsWithoutEventTime,
    long failedRows,
    long escapedFormulas,
    Duration elapsed) {
  static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, 0, 0, Duration.ZERO);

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
        rowsWithoutEventTime + batch.numRowsWithoutEventTime(),
        failedRows + batch.numFailedRows(),
        escapedFormulas + batch.sink().metrics().getOrDefault(SinkWriter.ESCAPED_FORMULAS, 0L),
        elapsed);
  }

  Totals after(Duration time) {
    return new Totals(
        batches,
        rowsRead,
        rowsWritten,
        lateRows,
        malformedRows,
        rowsWithoutEventTime,
        failedRows,
        escapedFormulas,
        time);
  }
}
