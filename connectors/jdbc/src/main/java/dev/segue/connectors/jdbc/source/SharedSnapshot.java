package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;

/**
 * One PostgreSQL snapshot for all the tasks of a batch, so that a task that runs twice reads the
 * same rows.
 *
 * <p>The transaction that holds it must not touch the table. An {@code ALTER TABLE} would wait for
 * that transaction, the tasks would wait behind it, and the server could not see the deadlock.
 */
public final class SharedSnapshot {
  private SharedSnapshot() {}

  /** Starts a transaction that sees one snapshot throughout. */
  public static void begin(SqlConnection connection) {
    connection.begin();
    connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
  }

  /** An id by which others may join the snapshot, until the transaction ends. */
  public static String export(SqlConnection connection) {
    return connection.text("SELECT pg_export_snapshot()");
  }

  static void join(SqlConnection connection, String id) {
    begin(connection);
    try {
      connection.execute("SET TRANSACTION SNAPSHOT '" + id + "'");
    } catch (SegueException e) {
      throw SqlDatabase.hasState(e, "22023", "42704", "55000")
          ? new UnavailableException(
              connection.database() + ": the connection that held the batch's snapshot was lost.",
              e)
          : e;
    }
  }

  /** A table that {@code ALTER TABLE} has rewritten looks empty to an older snapshot. */
  static void requireNoRewrite(SqlConnection connection, String table) {
    if (connection.holds(
        """
        EXISTS (SELECT FROM pg_class WHERE relfilenode <> pg_relation_filenode(oid) AND relfilenode <> 0
          AND oid IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass)))""",
        table,
        table)) {
      throw new UnavailableException(table + " was rewritten while a batch read it.", null);
    }
  }
}
