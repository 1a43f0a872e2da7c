package dev.segue.spi.sink;

/** Which rows of an aggregate a batch writes. */
public enum OutputMode {
  /** Each row once, when it is final. */
  APPEND,
  /** Each row that the batch changed. */
  UPDATE,
  /** All rows. */
  COMPLETE
}
