package dev.segue.cli.watch;

import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.spi.error.SegueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes each event to several observers, in order. */
public record Observers(List<QueryObserver> all) implements QueryObserver {
  @Override
  public void started(RunningQuery query) {
    all.forEach(observer -> observer.started(query));
  }

  @Override
  public void progressed(Progress progress) {
    all.forEach(observer -> observer.progressed(progress));
  }

  @Override
  public void crossed(Seam seam) {
    all.forEach(observer -> observer.crossed(seam));
  }

  @Override
  public void caughtUp(Seam seam) {
    all.forEach(observer -> observer.caughtUp(seam));
  }

  @Override
  public void warned(String message) {
    all.forEach(observer -> observer.warned(message));
  }

  @Override
  public void ended(@Nullable SegueException failure) {
    all.forEach(observer -> observer.ended(failure));
  }
}
