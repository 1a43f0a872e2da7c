package dev.segue.checkpoint;

import java.util.concurrent.Executor;

/** Makes the threads that tend a checkpoint beside its query. */
public final class DaemonThreads {
  private DaemonThreads() {}

  /** Runs each piece of work on a thread of its own, which ends with it. */
  public static Executor named(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      thread.start();
    };
  }
}
