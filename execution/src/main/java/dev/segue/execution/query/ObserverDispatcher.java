package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.Seam;
import dev.segue.planner.context.Secrets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes a query's events to its observer, whose failures change nothing, and keeps the last commit
 * for other threads.
 */
final class ObserverDispatcher {
  private static final Logger LOG = LoggerFactory.getLogger("dev.segue.query");

  private final QueryObserver observer;
  private final Secrets secrets;
  private volatile @Nullable CommitRecord latest;

  ObserverDispatcher(QueryObserver observer, Secrets secrets) {
    this.observer = observer;
    this.secrets = secrets;
  }

  CommitRecord latest() {
    return requireNonNull(latest);
  }

  void committed(CommitRecord record) {
    latest = record;
  }

  void progressed(Progress progress) {

    tell(observer -> observer.progressed(progress));
  }

  void crossed(Seam seam) {
    if (seam.lateFiles() > 0) {
      warned(
          seam.lateFiles()
              + (seam.lateFiles() == 1 ? " file" : " files")
              + " arrived too late for `"
              + seam.from()
              + "`, after its end was fixed, and will not be read.");
    }
    LOG.info(
        "`{}` is drained after {} rows, and `{}` is active", seam.from(), seam.rows(), seam.to());
    tell(observer -> observer.crossed(seam));
  }

  void caughtUp(Seam seam) {
    tell(observer -> observer.caughtUp(seam));
  }

  /** Tasks may warn too, so warnings take turns. */
  synchronized void warned(String message) {
    String shown = secrets.redact(message);
    LOG.warn(shown);
    tell(observer -> observer.warned(shown));
  }

  void tell(Consumer<QueryObserver> event) {
    try {
      event.accept(observer);
    } catch (RuntimeException e) {
      LOG.warn("A listener failed", e);
    }
  }
}
