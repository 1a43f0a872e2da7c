package dev.segue.spi.source;

import java.io.IOException;
import java.util.List;

/**
 * What a source's next batch would read, if no other stream held it back.
 *
 * @param rows about how many rows, at least one
 * @param drains whether that is all of the backlog
 * @param floors asked only if the source has to be aligned, so it may take some work
 */
public record Preview(long rows, boolean drains, Floors floors) {
  /**
   * While fewer than {@code endRow} of the waiting rows are read, no waiting row is earlier than a
   * time.
   */
  public record Floor(long endRow, long micros) {}

  /** Finds the floors of the batch's rows. */
  @FunctionalInterface
  public interface Floors {
    /**
     * The floors in rising order, through the first that ends beyond the batch. If there are none,
     * the engine goes by the times that the source's lanes have given so far.
     */
    List<Floor> find() throws IOException;
  }
}
