package dev.segue.formats.text;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the records of a {@link TextInput}, and hands each to whatever decodes it. */
public interface TextRecords {
  /** Passes over what lies before the next record, and says whether there is one. */
  boolean hasNext() throws IOException;

  /** Takes one record, after {@link #hasNext} has found it, and returns it if it is bad. */
  @Nullable BadRecord take() throws IOException;

  /** Hears that the input has moved on to a place before or after a record. */
  default void resumed() {}

  /** Whether the input, where it has just resumed, is not in the middle of a record. */
  default boolean isBetweenRecords() throws IOException {
    return true;
  }
}
