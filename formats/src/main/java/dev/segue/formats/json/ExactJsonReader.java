package dev.segue.formats.json;

import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.VectorBuilder;

/**
 * Reads JSON that has just the names and types of a schema, and declines any other. So its results
 * do not depend on a dialect, and a slower reader is left with only the doubtful values. One thread
 * may use it.
 */
public final class ExactJsonReader {
  private final JsonScanner in = new JsonScanner();
  private final JsonValueReader values;

  /** A time that has no pattern is read as a cast reads it. */
  public ExactJsonReader(VectorBuilder into, TimeFormats times) {
    values = new JsonValueReader(into, SchemaPath.exact(times));
  }

  /** Appends the value that some text starts with, or else returns false and appends nothing. */
  public boolean append(BytesVector text, int row) {
    int start = text.start(row);
    in.reset(text.data(), start, start + text.length(row));
    if (in.peek() == 'n') {
      return false;
    }
    int size = values.builder.size();
    try {
      values.read(in);
      return true;
    } catch (BadJson e) {
      values.builder.truncate(size);
      return false;
    }
  }
}
