package dev.segue.cli.watch;

import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.job.run.SequenceStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Backlog;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers a run's recent past. The query's thread writes to it, and any thread may read. */
public final class QueryWatch implements QueryObserver {
  private static final int MOST_SAMPLES = 600;
  private static final int MOST_WARNINGS = 20;
  private static final long RATE_MILLIS = 15_000;

  private final InstantSource clock;
  private final long startMillis;
  private final List<PlotPoint> samples = new ArrayList<>();
  private final Map<String, RepeatedWarning> warnings = new LinkedHashMap<>();
  private List<StepStatus> steps = List.of();
  private Totals totals = Totals.NONE;
  private int seams;
  private @Nullable String watermarkHeldBy;
  private @Nullable RunningQuery query;
  private boolean hasEnded;

  public QueryWatch(InstantSource clock) {
    this.clock = clock;
    this.startMillis = clock.millis();
  }

  @Override
  public synchronized void started(RunningQuery started) {
    query = started;
  }

  @Override
  public synchronized void progressed(Progress batch) {
    totals = totals.plus(batch);
    steps = StepStatus.sum(steps, batch.steps());
    watermarkHeldBy = batch.watermarkHeldBy();
    samples.add(PlotPoint.of(batch, clock.millis(), seams));
    if (samples.size() > MOST_SAMPLES) {
      samples.remove(0);
    }
  }

  @Override
  public synchronized void crossed(Seam seam) {
    seams++;
  }

  @Override
  public synchronized void warned(String message) {
    String kind = message.replaceAll("\\d+", "0");
    RepeatedWarning earlier = warnings.remove(kind);
    warnings.put(
        kind,
        new RepeatedWarning(message, earlier == null ? 1 : earlier.count() + 1, clock.instant()));
    if (warnings.size() > MOST_WARNINGS) {
      warnings.remove(warnings.keySet().iterator().next());
    }
  }

  @Override
  public synchronized void ended(@Nullable SegueException failure) {
    hasEnded = true;
  }

  /** The query, once it has started. */
  public synchronized Optional<RunningQuery> query() {
    return Optional.ofNullable(query);
  }

  public synchronized boolean hasEnded() {
    return hasEnded;
  }

  public synchronized Totals totals() {
    return totals.after(Duration.ofMillis(clock.millis() - startMillis));
  }

  /** The latest batches, oldest first. */
  public synchronized List<PlotPoint> samples() {
    return List.copyOf(samples);
  }

  /** The latest kinds of warning, oldest first. */
  public synchronized List<RepeatedWarning> warnings() {
    return List.copyOf(warnings.values());
  }

  /** Each step's rows in this run. */
  public synchronized List<StepStatus> steps() {
    return steps;
  }

  /** The outlook for the first sequence that still has a child to drain, or else for the first. */
  public synchronized ChildProgress outlook(QueryStatus status) {
    SequenceStatus sequence =
        status.sequences().stream()
            .filter(QueryWatch::hasSeamAhead)
            .findFirst()
            .orElse(status.sequences().get(0));
    SequenceStatus.Child child = sequence.children().get(sequence.activeChildIndex());
    PlotPoint last = samples.isEmpty() ? null : samples.get(samples.size() - 1);
    Backlog backlog = last == null || last.seamsBefore() < seams ? null : last.backlog();
    Double fraction = null;
    Duration timeLeft = null;
    // A live stream always has a few rows waiting, so only more than one batch counts as a backlog.
    if (last != null
        && backlog != null
        && !backlog.isEmpty()
        && (hasSeamAhead(sequence) || backlog.waiting() > last.rows())) {
      fraction = last.fraction();
      timeLeft = timeLeft(last, backlog);
    }
    return new ChildProgress(
        child.name(),
        sequence.activeChildIndex(),
        sequence.children().size(),
        child.rows(),
        fraction,
        timeLeft,
        rowsPerSecond(),
        backlog == null ? 0 : backlog.waiting(),
        backlog == null ? null : backlog.unit(),
        status.watermark(),
        watermarkHeldBy);
  }

  private static boolean hasSeamAhead(SequenceStatus sequence) {
    return sequence.activeChildIndex() < sequence.children().size() - 1;
  }

  /** From how fast the backlog has shrunk, which allows for data that keeps arriving. */
  private @Nullable Duration timeLeft(PlotPoint last, Backlog backlog) {
    for (PlotPoint first : samples) {
      Backlog earlier = first.backlog();
      if (first.seamsBefore() == last.seamsBefore()
          && earlier != null
          && earlier.unit().equals(backlog.unit())
          && earlier.waiting() > backlog.waiting()) {
        double millisPerUnit =
            (double) (last.millis() - first.millis()) / (earlier.waiting() - backlog.waiting());
        return Duration.ofMillis(
            Math.max(
                0,
                Math.round(millisPerUnit * backlog.waiting()) - (clock.millis() - last.millis())));
      }
    }
    return null;
  }

  /**
   * Over the last few seconds, or the last batch if that took longer. It falls to zero when batches
   * stop.
   */
  private double rowsPerSecond() {
    long now = clock.millis();
    int first = samples.size();
    long rows = 0;
    while (first > 0
        && now - samples.get(first - 1).millis()
            < Math.max(RATE_MILLIS, 2 * samples.get(first - 1).batchMillis())) {
      first--;
      rows += samples.get(first).rows();
    }
    if (rows == 0) {
      return 0;
    }
    long from =
        first > 0
            ? samples.get(first - 1).millis()
            : samples.get(0).millis() - samples.get(0).batchMillis();
    return rows * 1e3 / Math.max(1, samples.get(samples.size() - 1).millis() - from);
  }
}
