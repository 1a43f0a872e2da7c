package dev.segue.api;

/** What a {@link DataFrameWriter} does if its destination has rows already. */
public enum SaveMode {
  /** Adds to them. */
  Append,
  /** Refuses to write. */
  ErrorIfExists
}
