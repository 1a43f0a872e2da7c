package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's row in the table {@code segue_commits}, beside the table that it writes. It is updated
 * in each batch's transaction, so it tells which batch the table has, and which run may write the
 * next.
 */
final class CommitMarker {
  private static final String TABLE = "segue_commits";
  private static final String OWN_ROW = " WHERE query_id = ? AND table_name = ?";

  private final SqlConnection connection;
  private final TableName markers;

  private final String queryId;
  private final String target;

  private record State(long epoch, long batchId) {}

  CommitMarker(SqlConnection connection, TableName table, String queryId) {
    this.connection = connection;
    this.queryId = queryId;
    markers = new TableName(table.schema(), TABLE);
    target = table.name();
  }

  /** Throws unless this user can keep a marker. */
  void check() {
    markers
        .locate(connection)
        .ifPresentOrElse(
            found -> Privileges.onTable(connection, found, "SELECT", "INSERT", "UPDATE"),
            () -> Privileges.toCreate(connection, markers));
  }

  /** The last batch that the table has, or -1. */
  long lastBatch() {
    State state = markers.locate(connection).isEmpty() ? null : state();
    return state == null ? -1 : state.batchId;
  }

  /**
   * Fences earlier runs. It waits for one that is committing, so that {@link #lastBatch} is final
   * afterwards.
   */
  void claim(long epoch) {
    String table = markers.sql(connection);
    markers.createIfMissing(
        connection,
        () ->
            "CREATE TABLE "
                + table
                + " (query_id VARCHAR(255) NOT NULL, table_name VARCHAR(255) NOT NULL,"
                + " run BIGINT NOT NULL, batch_id BIGINT NOT NULL, PRIMARY KEY (query_id, table_name))");
    if (state() == null) {
      connection.update(
          "INSERT INTO " + table + " (query_id, table_name, run, batch_id) VALUES (?, ?, ?, -1)",
          queryId,
          target,
          epoch);
    }
    connection.update(
        "UPDATE " + table + " SET run = ?" + OWN_ROW + " AND run < ?",
        epoch,
        queryId,
        target,
        epoch);
    requireHeld(epoch);
  }

  /** Records a batch in the open transaction, and returns false if the table has it already. */
  boolean advance(long epoch, long batchId) {
    long changed =
        connection.update(
            "UPDATE "
                + markers.sql(connection)
                + " SET batch_id = ?"
                + OWN_ROW
                + " AND run = ? AND batch_id < ?",
            batchId,
            queryId,
            target,
            epoch,
            batchId);
    if (changed == 0) {
      requireHeld(epoch);
    }
    return changed > 0;
  }

  private void requireHeld(long epoch) {
    State state = state();
    if (state == null) {
      throw new SegueException(
          "this query's row of " + markers + " has been deleted. Start it again.");
    } else if (state.epoch != epoch) {
      throw new SegueException(
          "a later run of this query, or of a copy of its checkpoint, has taken over "
              + target
              + ", so this run writes no more.");
    }
  }

  private @Nullable State state() {
    List<State> found =
        connection.query(
            "SELECT run, batch_id FROM " + markers.sql(connection) + OWN_ROW,
            row -> new State(row.getLong(1), row.getLong(2)),
            queryId,
            target);
    return found.isEmpty() ? null : found.get(0);
  }
}
