package dev.segue.sources.file.split;

import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.source.SourceContext;
import dev.segue.storage.StoragePaths;
import java.io.InterruptedIOException;

/**
 * Holds back a file's unfinished end, such as a last line with no line end or a missing footer,
 * until the file has stopped changing.
 */
public enum UnfinishedFilePolicy {
  /** The end is read as it is. */
  NONE(0),
  /** The source goes on with other files, and comes back. */
  FOLLOWING(30_000),
  /** The reader waits, but leaves to the next run what a busy writer goes on adding. */
  THIS_RUN(1_000),
  /** The reader waits for as long as the file changes, since nothing will come back to it. */
  LAST_READ(1_000);

  private final long quietMillis;

  UnfinishedFilePolicy(long quietMillis) {
    this.quietMillis = quietMillis;
  }

  public static UnfinishedFilePolicy of(SourceContext.End end) {
    return switch (end) {
      case OPEN -> FOLLOWING;
      case THIS_RUN -> THIS_RUN;
      case FIXED -> LAST_READ;
    };
  }

  /** Whether this version of a file is too young to be taken for the last. */
  public boolean mayGrow(SourceFile file) {
    return millisLeft(file) > 0;
  }

  /**
   * Whether a reader that has held back an end should {@link #await} the file, and try again.
   *
   * @param hasGained whether it has done so already, and got more records
   */
  public boolean retries(boolean hasGained) {
    return this == LAST_READ || (this == THIS_RUN && !hasGained);
  }

  /** Waits until a version is old enough. */
  public void await(SourceFile file) throws InterruptedIOException {
    try {
      Thread.sleep(Math.max(0, millisLeft(file)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for `" + file.shown() + "`");
    }
  }

  private long millisLeft(SourceFile file) {
    if (this == NONE || StoragePaths.appearsWhole(file.path())) {
      return 0;
    }
    // Use the wall clock, as file times do. A file's time may lie in the future, so cap it at when
    // it was first seen.
    long changed = Math.min(file.listed().modifiedMillis(), file.seenMillis());
    return changed + quietMillis - System.currentTimeMillis();
  }
}
