package dev.segue.spi.source;

import dev.segue.spi.option.Node;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * How a watermark's time follows from a source's columns. One instance serves a source for a run.
 */
public interface EventTime {
  /** Whether it can be known ahead at all. If not, files hold the watermark until they are read. */
  boolean isPredictable();

  /** The source's column, if the time is just that, so that statistics can answer. */
  Optional<String> plainColumn();

  /** The source's projection, cut down to what the time needs. */
  Projection projection();

  /** Equal between runs if and only if the time is computed in the same way. */
  String fingerprint();

  /**
   * Reads splits of that projection as tasks, passing over bad records.
   *
   * @return for each split, the least time of each batch that it gave, empty batches included;
   *     {@code Long.MAX_VALUE} for one with no time
   */
  List<Survey> survey(List<Split> splits) throws IOException;

  /** What a survey found in one split, and what the split returned. */
  record Survey(long[] leastMicros, Node result) implements Serializable {}
}
