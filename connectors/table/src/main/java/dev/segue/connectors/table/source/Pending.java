package dev.segue.connectors.table.source;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableColumn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a source has yet to do. */
sealed interface Pending {
  /**
   * Reads a file that has rows.
   *
   * @param orderBy the column that gave it its turn
   * @param fromRow how many of its rows an earlier run has read
   */
  record Read(DataFile file, List<TableColumn> columns, @Nullable String orderBy, long fromRow)
      implements Pending {
    /** The file's bytes, shared evenly among its rows. */
    long bytesBefore(long row) {
      return (long) (file.bytes() * ((double) row / file.rows()));
    }
  }

  /** Moves the position to a version. */
  record Move(String table, Map<String, Integer> columnIds, Version version, boolean inSnapshot)
      implements Pending {}

  /** Passes over rows that are gone, if the query may. */
  record Gap(String description) implements Pending {}

  /** Stops the query at a commit that changed rows. */
  record Change(String description) implements Pending {}
}
