package dev.segue.cli.terminal;

import dev.segue.cli.terminal.Terminal.Stream;
import dev.segue.cli.watch.ChildProgress;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.cli.watch.Totals;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.job.run.StepStatus;
import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reports one run on standard error: its seams, warnings and summary, and on a terminal its live
 * progress.
 */
public final class RunReporter implements QueryObserver {
  private static final Duration REDRAW = Duration.ofMillis(100);

  private static final Duration QUIET_LINE_EVERY = Duration.ofMinutes(1);
  private static final Duration QUIET_GLANCE = Duration.ofSeconds(1);

  private final Terminal terminal;
  private final Style style;
  private final QueryWatch watch;
  private final BooleanSupplier isCutShort;
  private final CountDownLatch ended = new CountDownLatch(1);

  /**
   * The watch must hear of each event before this does.
   *
   * @param isCutShort whether the run was told to stop, and so may have left data unread
   */
  public RunReporter(Terminal terminal, QueryWatch watch, BooleanSupplier isCutShort) {
    this.terminal = terminal;
    this.style = terminal.style(Stream.ERR);
    this.watch = watch;
    this.isCutShort = isCutShort;
  }

  @Override
  public void started(RunningQuery query) {
    QueryStatus status = query.status();
    if (status.batchId() >= 0 && !status.finished()) {
      terminal.report(
          "resuming",
          style.faint(
              Style.harmless(
                  "Resuming " + status.name() + " after batch " + status.batchId() + ".")),
          Map.of("batchId", status.batchId()));
    }
    Thread reporter = new Thread(() -> keepReporting(query), "segue-terminal");
    reporter.setDaemon(true);
    reporter.start();
  }

  @Override
  public void crossed(Seam seam) {
    StringBuilder report = new StringBuilder(style.good("seam:") + " " + SeamLines.headline(seam));
    for (String line : SeamLines.details(seam)) {
      report.append("\n  ").append(line);
    }
    terminal.report("seam", report.toString(), Map.of("seam", seam));
  }

  @Override
  public void caughtUp(Seam seam) {
    SeamLines.overlap(seam)
        .ifPresent(
            line ->
                terminal.report(
                    "caughtUp", style.good("seam:") + " " + line, Map.of("seam", seam)));
  }

  @Override
  public void warned(String message) {
    terminal.warn(message);
  }

  @Override
  public void ended(@Nullable SegueException failure) {
    synchronized (this) {
      ended.countDown();
      terminal.draw(List.of());
    }
    Totals totals = watch.totals();
    if (failure == null || totals.batches() > 0) {
      terminal.report(
          "summary", summary(totals, failure) + steps(totals), figures(totals, watch.steps()));
    }
  }

  private String summary(Totals totals, @Nullable SegueException failure) {
    boolean finished = watch.query().map(query -> query.status().finished()).orElse(false);
    boolean stopped = !finished && isCutShort.getAsBoolean();
    String outcome =
        failure != null
            ? style.doubtful("Committed before the failure:")
            : style.good(finished ? "Finished:" : stopped ? "Stopped:" : "Done:");
    if (totals.batches() == 0) {
      return outcome + (stopped ? " nothing was read." : " nothing new to read.");
    }
    String summary =
        outcome
            + " "
            + Figures.count(totals.rowsRead(), "row")
            + " read, "
            + Figures.count(totals.rowsWritten())
            + " written, in "
            + Figures.count(totals.batches(), "batch")
            + " and "
            + Figures.span(totals.elapsed())
            + ".";
    summary +=
        setAside(totals.lateRows(), "late row", "behind the watermark")
            + setAside(totals.rowsWithoutEventTime(), "row", "with no event time")
            + setAside(totals.failedRows(), "row", "on which a step failed")
            + setAside(totals.malformedRows(), "malformed record", "in the input");
    if (totals.escapedFormulas() > 0) {
      summary +=
          "\n  "
              + style.doubtful(Figures.count(totals.escapedFormulas(), "value"))
              + " got a leading `'`, so that a spreadsheet runs no formula. A `csv` source with `escapeFormulas: true` removes it.";
    }
    return summary;
  }

  /** This run's rows through each step, and what those that are held wait for. */
  private String steps(Totals totals) {
    QueryStatus status = watch.query().orElseThrow().status();
    List<String> lines = new ArrayList<>();
    if (status.steps().stream().anyMatch(step -> step.role() == StepStatus.Role.STEP)) {
      lines.addAll(
          totals.batches() == 0 ? StepTable.waits(status.steps()) : StepTable.of(watch.steps()));
      lines.addAll(StepTable.watermark(status, watch.outlook(status).watermarkHeldBy()));
    }
    return lines.stream().map(line -> "\n  " + line).collect(Collectors.joining());
  }

  private static Map<String, Object> figures(Totals totals, List<StepStatus> steps) {
    return new TreeMap<>(
        Map.of(
            "batches",
            totals.batches(),
            "rowsRead",
            totals.rowsRead(),
            "rowsWritten",
            totals.rowsWritten(),
            "steps",
            steps));
  }

  /** Shows a log's reader that a quiet run is alive, and why nothing comes out. */
  private void reportIfQuiet(RunningQuery query) {
    if (terminal.sinceLastLine().compareTo(QUIET_LINE_EVERY) < 0) {
      return;
    }
    QueryStatus status = query.status();
    ChildProgress outlook = watch.outlook(status);
    Totals totals = watch.totals();
    List<String> parts = new ArrayList<>();
    parts.add(
        Style.oneLine(status.name())
            + ": "
            + (query.outage().isPresent() ? "retrying" : "running"));
    parts.add(
        Figures.count(totals.rowsRead(), "row")
            + " read, "
            + Figures.count(totals.rowsWritten())
            + " written");
    parts.addAll(LiveLines.standing(outlook));
    parts.addAll(StepTable.waits(status.steps()));
    terminal.report("progress", String.join(" | ", parts), figures(totals, watch.steps()));
  }

  private String setAside(long rows, String noun, String why) {
    return rows == 0
        ? ""
        : "\n  "
            + style.doubtful(Figures.count(rows, noun))
            + " "
            + why
            + ": rejected; see the `rejects` folder.";
  }

  private void keepReporting(RunningQuery query) {
    Duration pause = terminal.isLive() ? REDRAW : QUIET_GLANCE;
    try {
      for (int frame = 0; !ended.await(pause.toMillis(), TimeUnit.MILLISECONDS); frame++) {
        if (terminal.isLive()) {
          String activity =
              query.outage().isPresent() ? "Retrying after an outage" : query.activity().message();
          List<String> lines = LiveLines.of(watch.outlook(query.status()), activity, frame, style);
          synchronized (this) {
            terminal.draw(ended.getCount() == 0 ? List.of() : lines);
          }
        } else {
          reportIfQuiet(query);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
