package dev.segue.connectors.table.sink;

import java.io.IOException;
import java.util.Optional;

/** Where a sink's table is, or will be. Making one touches nothing. */
public interface TableTarget {
  /** Its format and place. It holds no secret. */
  String description();

  /**
   * Opens the table, if it exists. It throws if Segue cannot write that table, or could not create
   * one there. It writes nothing.
   */
  Optional<OutputTable> find() throws IOException;

  /**
   * Creates the table with the stream's columns, or opens the one that another writer has just
   * created.
   */
  OutputTable create() throws IOException;
}
