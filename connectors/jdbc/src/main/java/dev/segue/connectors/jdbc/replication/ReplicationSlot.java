package dev.segue.connectors.jdbc.replication;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slot that keeps a table's changes on the server until the query has committed them. */
final class ReplicationSlot {
  private final SqlConnection connection;
  private final TablePublication publication;
  private final String name;

  /**
   * A slot as the server lists it.
   *
   * @param fits whether it decodes this database with PostgreSQL's own plugin
   * @param confirmed the server has forgotten the changes before this
   */
  private record Status(boolean fits, boolean isActive, boolean isLost, long confirmed) {}

  ReplicationSlot(SqlConnection connection, TablePublication publication, String name) {
    this.connection = connection;
    this.publication = publication;
    this.name = name;
  }

  /** Throws if a query that has read nothing yet may not take it. */
  void requireFree() {
    Status status = status();
    if (status != null && (!status.fits || status.isActive)) {
      throw new SegueException(
              "the slot `"
                  + name
                  + "` "
                  + (status.fits
                      ? "is in use by another reader."
                      : "is of another database or plugin."))
          .withNote("Give this query a `slot` of its own.");
    }
  }

  /** Makes the publication and the slot as needed, and returns where the slot's changes start. */
  long start() {
    requireFree();
    Status status = status();
    return status != null && !status.isLost && publication.hasTable() ? status.confirmed : create();
  }

  /** Where to go on after a commit: there, unless the changes since are gone. */
  long resume(long lsn, PostgresOptions.OnGap onGap, SourceContext context) {
    String loss = lossSince(lsn);
    if (loss == null) {
      return lsn;
    }
    String gap = loss + ", so the changes after " + Lsn.format(lsn) + " are lost.";
    if (onGap == PostgresOptions.OnGap.FAIL) {
      throw new SegueException(gap)
          .withNote(
              "Start again with a new checkpoint and an empty output, or set `onGap: warn` to go on without them.");
    }
    requireFree();
    context.gap(gap);
    return create();
  }

  /**
   * Makes it a copy of another query's slot, which goes on undisturbed, if that still has the
   * changes after a place.
   */
  void copy(String original, long lsn, PostgresOptions.OnGap onGap) {
    requireFree();
    if (status() != null) {
      return;
    }
    ReplicationSlot source = new ReplicationSlot(connection, publication, original);
    if (source.lossSince(lsn) == null) {
      connection.text(
          "SELECT slot_name FROM pg_copy_logical_replication_slot(?, ?)", original, name);
      if (lossSince(lsn) == null) {
        return;
      }
      // The original moved on meanwhile, and a slot that nothing reads would fill the server's
      // disk.
      connection.text("SELECT pg_drop_replication_slot(?)", name);
    }
    if (onGap == PostgresOptions.OnGap.FAIL) {
      throw new SegueException(
              "the original's slot `"
                  + original
                  + "` no longer has the changes after "
                  + Lsn.format(lsn)
                  + ", where this fork starts.")
          .withNote(
              "Stop the original, fork it again, and start the fork first. Or set `onGap: warn` to go on without those changes.");
    }
  }

  /** Ends the stream of an earlier run, which may not have noticed that it is over. */
  void takeOver() {
    connection.query(
        """
        SELECT pg_terminate_backend(pid) FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid
        WHERE slot_name = ? AND application_name = ? AND usename = current_user""",
        row -> row.getBoolean(1),
        name,
        LogStream.APPLICATION);
    for (int tries = 0; tries < 100 && requireNonNull(status()).isActive; tries++) {
      Polling.pause();
    }
  }

  private @Nullable String lossSince(long lsn) {
    Status status = status();
    if (status == null || !status.fits) {
      return "the slot `" + name + "` has been dropped";
    } else if (status.isLost) {
      return "the slot `" + name + "` fell more than `max_slot_wal_keep_size` behind";
    } else if (status.confirmed > lsn) {
      return "the slot `"
          + name
          + "` has been made again, or read by another query or a newer copy of this checkpoint";
    }
    return publication.hasTable()
        ? null
        : "the publication `" + publication.name() + "` no longer has the table";
  }

  /**
   * A slot decodes each change with the catalog of that change's time, so it must be younger than
   * its publication.
   */
  private long create() {
    if (status() != null) {
      connection.text("SELECT pg_drop_replication_slot(?)", name);
    }
    if (!publication.hasTable()) {
      publication.publish();
    }
    long start;
    try {
      start =
          Lsn.parse(
              connection.text(
                  "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput')", name));
    } catch (SegueException e) {
      throw SqlDatabase.hasState(e, "53400")
          ? e.withNote("Drop a slot that nothing reads: SELECT pg_drop_replication_slot('...');")
          : e;
    }
    // A commit is logged before snapshots see it. One just before the slot would be in neither.
    String newest = connection.text("SELECT pg_current_xact_id()");
    while (!connection.holds("pg_snapshot_xmin(pg_current_snapshot()) > ?::xid8", newest)) {
      Polling.pause();
    }
    return start;
  }

  private @Nullable Status status() {
    List<Status> found =
        connection.query(
            """
            SELECT plugin = 'pgoutput' AND database = current_database(), active, wal_status = 'lost',
              coalesce(confirmed_flush_lsn, '0/0') FROM pg_replication_slots WHERE slot_name = ?""",
            row ->
                new Status(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    Lsn.parse(row.getString(4))),
            name);
    return found.isEmpty() ? null : found.get(0);
  }
}
