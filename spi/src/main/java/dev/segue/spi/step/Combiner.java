package dev.segue.spi.step;

import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** Turns one task's rows, in read order, into messages to key groups. */
public interface Combiner {
  /**
   * Throws if {@link #add} would fail on one of these rows, and changes nothing. A job that keeps
   * rejects calls it first.
   */
  default void check(Batch rows) throws IOException {}

  void add(Batch rows) throws IOException;

  /** Writes whatever it held back. */
  default void finish() throws IOException {}
}
