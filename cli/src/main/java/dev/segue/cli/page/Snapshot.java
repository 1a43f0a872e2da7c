package dev.segue.cli.page;

import dev.segue.cli.watch.Outlook;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.cli.watch.Sample;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.error.SegueException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows of one query.
 *
 * @param state {@code running}, {@code stopped}, {@code finished} or {@code failed}
 */
record Snapshot(
    String state,
    String activity,
    @Nullable String failure,
    Instant now,
    QueryStatus status,
    Outlook outlook,
    @Nullable Long secondsLeft,
    long rowsWritten,
    List<Sample> samples,
    List<String> warnings,
    String plan) {
  static Snapshot of(QueryWatch watch) {
    RunningQuery query = watch.query().orElseThrow();
    QueryStatus status = query.status();
    Outlook outlook = watch.outlook(status);
    String failure = query.failure().map(SegueException::getMessage).orElse(null);
    String state =
        failure != null
            ? "failed"
            : status.finished() ? "finished" : watch.hasEnded() ? "stopped" : "running";
    return new Snapshot(
        state,
        query.activity().message(),
        failure,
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
