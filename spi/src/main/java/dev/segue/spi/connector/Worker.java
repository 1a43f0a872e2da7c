package dev.segue.spi.connector;

import dev.segue.storage.Storage;

/** What a process that runs tasks gives a split or a sink's writer. */
public interface Worker {
  /** A file that is closed here may become durable only later, but before its batch commits. */
  Storage storage();

  /** A pool for this source or sink alone. It is emptied when the source drains or the run ends. */
  Resources resources();

  /** Threads that a long split may share its work with. */
  default SpareThreads spareThreads() {
    return SpareThreads.NONE;
  }
}
