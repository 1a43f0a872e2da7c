package dev.segue.checkpoint.store;

import java.io.Closeable;
import java.io.IOException;

/** A state backend, which creates empty key groups. Safe for several threads. */
public interface GroupStores extends Closeable {
  GroupStore create() throws IOException;

  @Override
  default void close() throws IOException {}
}
