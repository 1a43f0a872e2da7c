package dev.segue.operators.python;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.SegueException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** The workers of one step, which outlive its operators. Closing it ends them all, lent or not. */
final class WorkerPool implements AutoCloseable {
  private final Script script;
  private final Deque<PythonWorker> idle = new ConcurrentLinkedDeque<>();
  private final Set<PythonWorker> all = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Boolean keyed;
  private volatile boolean closed;

  WorkerPool(Script script) {
    this.script = script;
  }

  /**
   * Whether the class is a keyed operator. It refuses a file that does not load, or lacks the
   * class.
   */
  boolean isKeyed() {
    if (keyed == null) {
      giveBack(borrow());
    }
    return requireNonNull(keyed);
  }

  /** A worker that has loaded the class. */
  PythonWorker borrow() {
    PythonWorker kept = idle.poll();
    if (kept != null) {
      return kept;
    }
    PythonWorker worker = new PythonWorker(PythonProcess.start("python3", script.file()));
    all.add(worker);
    try {
      if (closed) {
        throw new SegueException("the run has ended");
      }
      keyed = worker.load(script);
      return worker;
    } catch (RuntimeException e) {
      discard(worker);
      throw e;
    }
  }

  void giveBack(PythonWorker worker) {
    if (worker.isReady()) {
      idle.push(worker);
    } else {
      discard(worker);
    }
  }

  @Override
  public void close() {
    closed = true;
    all.forEach(this::discard);
  }

  private void discard(PythonWorker worker) {
    all.remove(worker);
    worker.close();
  }
}
