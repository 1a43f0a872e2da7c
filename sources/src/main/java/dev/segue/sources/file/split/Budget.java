package dev.segue.sources.file.split;

import java.io.Serializable;

/**
 * The most that a batch may read.
 *
 * @param bytes once decoded
 * @param strict whether {@code rows} is a promise to the user, and not just an aim
 * @param lastFileRows the most rows to take of the last of the files
 */
public record Budget(long rows, long bytes, boolean strict, long lastFileRows)
    implements Serializable {
  public static final Budget UNLIMITED = new Budget(Long.MAX_VALUE, Long.MAX_VALUE, false);

  public Budget(long rows, long bytes, boolean strict) {
    this(rows, bytes, strict, Long.MAX_VALUE);
  }

  public Budget endingAfter(long rowsOfLastFile) {
    return new Budget(rows, bytes, strict, rowsOfLastFile);
  }

  /** What may be taken of the last file. */
  public Budget forLastFile() {
    return new Budget(Math.min(rows, lastFileRows), bytes, strict);
  }

  public Budget less(long usedRows, long usedBytes) {
    return new Budget(rows - usedRows, bytes - usedBytes, strict, lastFileRows);
  }

  public boolean isSpent() {
    return rows <= 0 || bytes <= 0;
  }
}
