package dev.segue.checkpoint.state;

import java.io.Closeable;
import java.io.IOException;

/** A state backend, which creates empty key groups. Safe for several threads. */
interface GroupStores extends Closeable {
  GroupStore create() throws IOException;

  @Override
  default void close() throws IOException {}
}
