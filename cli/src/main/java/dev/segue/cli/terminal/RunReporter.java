package dev.segue.cli.terminal;

import dev.segue.cli.terminal.Terminal.Stream;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.cli.watch.Totals;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reports one run on standard error: its seams, warnings and summary, and on a terminal its live
 * progress.
 */
public final class RunReporter implements QueryObserver {
  private static final Duration REDRAW = Duration.ofMillis(100);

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
      terminal
          .err()
          .println(
              style.faint(
                  Style.harmless(
                      "Resuming " + status.name() + " after batch " + status.batchId() + ".")));
    }
    if (terminal.isLive()) {
      Thread painter = new Thread(() -> paint(query), "segue-terminal");
      painter.setDaemon(true);
      painter.start();
    }
  }

  @Override
  public void crossed(Seam seam) {
    StringBuilder report = new StringBuilder(style.good("seam:") + " " + SeamLines.headline(seam));
    for (String line : SeamLines.details(seam)) {
      report.append("\n  ").append(line);
    }
    terminal.err().println(report);
  }

  @Override
  public void caughtUp(Seam seam) {
    SeamLines.overlap(seam)
        .ifPresent(line -> terminal.err().println(style.good("seam:") + " " + line));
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
      terminal.err().println(summary(totals, failure));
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

  private String setAside(long rows, String noun, String why) {
    return rows == 0
        ? ""
        : "\n  "
            + style.doubtful(Figures.count(rows, noun))
            + " "
            + why
            + ": rejected; see the `rejects` folder.";
  }

  private void paint(RunningQuery query) {
    try {
      for (int frame = 0; !ended.await(REDRAW.toMillis(), TimeUnit.MILLISECONDS); frame++) {
        List<String> lines =
            LiveLines.of(watch.outlook(query.status()), query.activity().message(), frame, style);
        synchronized (this) {
          terminal.draw(ended.getCount() == 0 ? List.of() : lines);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
