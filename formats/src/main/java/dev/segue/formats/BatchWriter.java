package dev.segue.formats;

import dev.segue.spi.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Writes one file. {@code close} completes it, and closes its stream. */
public interface BatchWriter extends Closeable {
  void write(Batch batch) throws IOException;

  /** What it has counted so far, by name. */
  default Map<String, Long> metrics() {
    return Map.of();
  }
}
