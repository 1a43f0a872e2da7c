package dev.segue.api;

/** What a {@link DataFrameWriter} does if its destination has rows already. */
public enum SaveMode {
  /** Adds to them. */
  Append,
  /** Replaces all that a folder holds. The old files go once the new ones are there. */
  Overwrite,
  /** Refuses to write. */
  ErrorIfExists,
  /** Writes nothing, if a folder exists. */
  Ignore
}
