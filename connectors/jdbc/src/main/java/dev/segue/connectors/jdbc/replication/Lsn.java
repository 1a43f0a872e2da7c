package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlConnection;
import org.postgresql.replication.LogSequenceNumber;

/** Places in PostgreSQL's log. */
final class Lsn {
  private Lsn() {}

  static long parse(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  static String format(long lsn) {
    return LogSequenceNumber.valueOf(lsn).asString();
  }

  /** A place after every commit so far, which the stream is sure to reach soon. */
  static long endOfLog(SqlConnection connection) {
    // Only flushed records are sent. A transaction that takes an id has the server flush all before
    // its commit.
    return parse(
        connection.text(
            """
            SELECT CASE WHEN written = pg_current_wal_flush_lsn() THEN written
              WHEN pg_current_xact_id() IS NOT NULL THEN written END
            FROM pg_current_wal_insert_lsn() written"""));
  }
}
