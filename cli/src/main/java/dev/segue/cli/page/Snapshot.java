package dev.segue.cli.page;

import dev.segue.cli.watch.ChildProgress;
import dev.segue.cli.watch.PlotPoint;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.cli.watch.RepeatedWarning;
import dev.segue.job.run.LastError;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.error.SegueException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows of one query.
 *
 * @param state {@code running}, {@code retrying}, {@code stopped}, {@code finished} or {@code
 *     failed}
 */
record Snapshot(
    String state,
    String activity,
    @Nullable String failure,
    @Nullable String outage,
    Instant now,
    QueryStatus status,
    ChildProgress outlook,
    @Nullable Long secondsLeft,
    long rowsWritten,
    List<PlotPoint> samples,
    List<RepeatedWarning> warnings,
    String plan) {
  static Snapshot of(QueryWatch watch) {
    RunningQuery query = watch.query().orElseThrow();
    QueryStatus status = query.status();
    ChildProgress outlook = watch.outlook(status);
    String failure = query.failure().map(SegueException::getMessage).orElse(null);
    String outage = query.outage().map(LastError::message).orElse(null);
    String state =
        failure != null
            ? "failed"
            : status.finished()
                ? "finished"
                : watch.hasEnded() ? "stopped" : outage != null ? "retrying" : "running";
    return new Snapshot(
        state,
        query.activity().message(),
        failure,
        outage,
        Instant.now(),
        status,
        outlook,
        outlook.timeLeft() == null ? null : outlook.timeLeft().toSeconds(),
        watch.totals().rowsWritten(),
        watch.samples(),
        watch.warnings(),
        query.plan().text());
  }
}
