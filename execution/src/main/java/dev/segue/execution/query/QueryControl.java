package dev.segue.execution.query;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets other threads ask the query's thread to stop, to run one batch or to catch up, and wakes it
 * when they do.
 */
final class QueryControl {
  private boolean stopRequested;
  private boolean ended;
  private long catchUpsRequested;
  private long catchUpsDone;
  private long stepsRequested;
  private long stepsDone;
  private boolean lastStepRanABatch;
  private @Nullable Thread interruptible;

  /** A wait that a stop may interrupt, since no batch is under way. */
  interface Wait {
    void run() throws IOException, InterruptedException;
  }

  synchronized void requestStop() {
    stopRequested = true;
    if (interruptible != null) {
      interruptible.interrupt();
    }
    notifyAll();
  }

  synchronized boolean isStopRequested() {
    return stopRequested;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  synchronized void end() {
    ended = true;
    notifyAll();
  }

  synchronized void awaitCaughtUp() throws InterruptedException {
    long ticket = ++catchUpsRequested;
    notifyAll();
    while (catchUpsDone < ticket && !ended) {
      wait();
    }
  }

  synchronized boolean step() throws InterruptedException {
    long ticket = ++stepsRequested;
    notifyAll();
    while (stepsDone < ticket && !ended) {
      wait();
    }
    return stepsDone >= ticket && lastStepRanABatch;
  }

  /** The requests to catch up that a look which starts now can answer. */
  synchronized long catchUpTicket() {
    return catchUpsRequested;
  }

  /** Reports a look for data, and whether it led to a batch. */
  synchronized void looked(long ticket, boolean ranABatch) {
    catchUpsDone = ranABatch ? catchUpsDone : ticket;
    stepsDone = Math.min(stepsRequested, stepsDone + 1);
    lastStepRanABatch = ranABatch;
    notifyAll();
  }

  /** Waits until a step is asked for, someone waits for a catch-up, or a stop. */
  synchronized void awaitStep() throws InterruptedException {
    while (stepsDone == stepsRequested && !isHurried()) {
      wait();
    }
  }

  /** Waits for a time, unless someone waits for a catch-up, or a stop comes. */
  void pause(Duration time) throws InterruptedException {
    waitFor(time, this::isHurried);
  }

  /** Waits for a time, unless a stop comes. */
  void backOff(Duration time) throws InterruptedException {
    waitFor(time, this::isStopRequested);
  }

  /** Runs a wait, and returns false if a stop came before or during it. */
  boolean interruptibly(Wait wait) throws IOException, InterruptedException {
    synchronized (this) {
      if (stopRequested) {
        return false;
      }
      interruptible = Thread.currentThread();
    }
    try {
      wait.run();
    } catch (IOException | InterruptedException | RuntimeException e) {
      if (!isStopRequested()) {
        throw e;
      }
    } finally {
      synchronized (this) {
        interruptible = null;
        Thread.interrupted();
      }
    }
    return !isStopRequested();
  }

  synchronized boolean isHurried() {
    return stopRequested || catchUpsDone < catchUpsRequested;
  }

  private synchronized void waitFor(Duration time, BooleanSupplier over)
      throws InterruptedException {
    long deadline = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos();
        left > 0 && !over.getAsBoolean();
        left = deadline - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
