package dev.segue.spi.source;

import java.io.IOException;
import java.util.List;

/** A {@link Source} that can be the history of a {@link Follower}. */
public interface Replayable {
  /**
   * Splits for all that it has read and will read, up to its fixed end. They pass over data that is
   * gone, and reading them does not move the source.
   *
   * @param drained whether it will read no more, whatever has been added since
   */
  List<Split> replay(Projection projection, boolean drained) throws IOException;

  /**
   * A measure of all that, which changes if the end moves, as when a file grows before its turn.
   */
  long size();
}
