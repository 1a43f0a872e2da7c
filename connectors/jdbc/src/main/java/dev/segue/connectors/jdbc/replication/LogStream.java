package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** The messages of a slot, over a replication connection. */
final class LogStream implements AutoCloseable {
  static final String APPLICATION = "segue replication";
  private static final Duration ASK_EVERY = Duration.ofMillis(200);

  private final SqlConnection connection;
  private final PGReplicationStream stream;
  private long askedNanos = System.nanoTime();

  private LogStream(SqlConnection connection, String slot, String publication, long from) {
    this.connection = connection;
    // Nothing answers the server while a batch runs, or between two triggers.
    connection.execute("SET wal_sender_timeout = 0");
    stream =
        connection.call(
            jdbc ->
                jdbc.unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(slot)
                    .withSlotOption("proto_version", 1)
                    .withSlotOption(
                        "publication_names", connection.quote(publication).replace("'", "''"))
                    .withStartPosition(LogSequenceNumber.valueOf(from))
                    // Otherwise the driver confirms whatever a keepalive reports, before the query
                    // has committed it.
                    .withAutomaticFlush(false)
                    .start());
  }

  static LogStream open(SqlDatabase database, String slot, String publication, long from) {
    return database
        .with(
            Map.of(
                "replication",
                "database",
                "assumeMinServerVersion",
                "10",
                "preferQueryMode",
                "simple",
                "ApplicationName",
                APPLICATION))
        .connectFor(connection -> new LogStream(connection, slot, publication, from));
  }

  /** The next message, if one has arrived. */
  @Nullable ByteBuffer poll() {
    return connection.call(jdbc -> Optional.ofNullable(stream.readPending())).orElse(null);
  }

  /** Between transactions: all that commit before this have been received. */
  long received() {
    return stream.getLastReceiveLSN().asLong();
  }

  /**
   * Waits a moment. Now and then it asks how far the server has come, which also finds a dead
   * connection.
   */
  void await() {
    Polling.pause(Duration.ofMillis(1));
    if (System.nanoTime() - askedNanos > ASK_EVERY.toNanos()) {
      report();
    }
  }

  /** Lets the server forget the transactions that commit before a place. */
  void confirm(long lsn) {
    stream.setFlushedLSN(LogSequenceNumber.valueOf(lsn));
    stream.setAppliedLSN(LogSequenceNumber.valueOf(lsn));
    report();
  }

  @Override
  public void close() {
    connection.close();
  }

  private void report() {
    askedNanos = System.nanoTime();
    connection.call(
        jdbc -> {
          stream.forceUpdateStatus();
          return stream;
        });
  }
}
