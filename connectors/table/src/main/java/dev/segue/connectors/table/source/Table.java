package dev.segue.connectors.table.source;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.TableSchema;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's log as of the last look at it, for one thread. A feature that Segue lacks is a {@code
 * SegueException} that names it.
 */
public interface Table extends Closeable {
  /** The id of a table that is too old to have one. It gains one at a later commit. */
  String NO_ID = "";

  /** How messages name it. It holds no secret. */
  String name();

  /** Differs once the table is replaced by another, but not when it is copied. */
  String id();

  /** Whether it is the table that had an id. */
  default boolean had(String id) {
    return id.equals(NO_ID) || id.equals(id());
  }

  /** Looks at the log again. */
  void refresh() throws IOException;

  /** The version of the last commit, or {@link Version#EMPTY}. */
  Version newest();

  /** The version with an id, if it can be read. */
  Optional<Version> find(long id) throws IOException;

  /** The version that was the newest at a time, if it can be read. */
  Optional<Version> asOf(Instant time) throws IOException;

  /** The columns that it has now. */
  TableSchema schema();

  /** The columns that it had at a version that can be read. */
  TableSchema schemaAt(Version version) throws IOException;

  /** All files of a version other than the empty one, in any order; empty if it has expired. */
  Optional<List<DataFile>> files(Version version, ReadColumns columns) throws IOException;

  /** The commits after one version, up to and including another. */
  Commits commits(Version after, Version upTo, ReadColumns columns) throws IOException;

  /**
   * Some commits, oldest first.
   *
   * @param isWhole false if they do not follow the earlier version directly, since others expired
   *     or it was rolled back
   */
  record Commits(List<Commit> list, boolean isWhole) {}

  /**
   * One commit.
   *
   * @param change the operation's name, if it deleted or overwrote rows
   * @param appended the files of its new rows. A compaction has none
   */
  record Commit(Version version, @Nullable String change, List<DataFile> appended) {}
}
