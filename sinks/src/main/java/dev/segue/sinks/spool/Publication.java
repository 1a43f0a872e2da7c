package dev.segue.sinks.spool;

import java.io.Serializable;
import java.util.List;

/**
 * The decision that some merged files stand for all waiting rows up to a batch.
 *
 * @param number counts a spool's publications from 1
 */
public record Publication(long number, long lastBatch, List<MergedFile> files) {
  static final Publication NONE = new Publication(0, -1, List.of());

  /**
   * A file of one partition's rows.
   *
   * @param name what its {@link Spool.Destination} called it
   */
  public record MergedFile(String partition, String name) implements Serializable {}
}
