package dev.segue.connectors.table.sink;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A table that is being written, for one thread at a time. */
public interface OutputTable extends Closeable {
  /** Its folder, as storage takes it. Files are staged below it. */
  String location();

  /** How new files hold its rows. It stays the same for a run. */
  TableLayout layout();

  /** Where a new file of a partition belongs. An earlier run may have named the partition. */
  String pathOf(String partition, String fileName);

  /** The last batch that a query has committed, as of a new look at the table; -1 if none. */
  long lastBatch(String queryId) throws IOException;

  /**
   * Adds files and notes their batch in one commit, unless the table has that batch or a later one.
   * That is checked in each attempt, since other runs may be committing the same files. After a
   * failure the commit may have happened, so no file may be deleted.
   */
  void append(String queryId, long batchId, List<WrittenFile> files) throws IOException;

  /**
   * As {@link #append}, and deletes the earlier rows whose keys are in some files of {@link
   * ChangedKeys}. Only a sink that takes changes gets those.
   */
  default void upsert(
      String queryId, long batchId, List<WrittenFile> files, List<WrittenFile> keyFiles)
      throws IOException {
    throw new UnsupportedOperationException("this table takes only appends");
  }

  /** May tidy the table after a commit. What it leaves in the staging is deleted. */
  default void maintain(Staging staging) throws IOException {}
}
