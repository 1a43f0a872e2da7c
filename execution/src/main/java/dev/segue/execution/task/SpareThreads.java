package dev.segue.execution.task;

/** The threads that a stage has no task for. */
@FunctionalInterface
public interface SpareThreads {
  SpareThreads NONE = work -> false;

  /** Starts some work at once on another thread, unless none is spare. */
  boolean tryStart(Runnable work);
}
