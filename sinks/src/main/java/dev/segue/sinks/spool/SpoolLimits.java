package dev.segue.sinks.spool;

import java.io.Serializable;

/**
 * What bounds a spool's files and memory.
 *
 * @param fileBytes the size at which a merged file ends
 * @param waitingFiles how many spool files may wait before they are due, whatever the time
 * @param segments how many index entries a merge holds at once
 * @param readAheadBytes how many compressed bytes a merge holds at once
 */
public record SpoolLimits(long fileBytes, int waitingFiles, int segments, long readAheadBytes)
    implements Serializable {
  public static final SpoolLimits DEFAULT =
      new SpoolLimits(128_000_000, 100_000, 100_000, 16 << 20);
}
