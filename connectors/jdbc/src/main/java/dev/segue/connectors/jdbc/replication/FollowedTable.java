package dev.segue.connectors.jdbc.replication;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.connectors.jdbc.source.Relation;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceContext;
import java.util.List;

/** A table that has passed every check, and what its two phases both do with it. */
final class FollowedTable {
  private final PostgresOptions options;
  private final SqlConnection connection;
  private final TableName name;
  private final TablePublication publication;

  FollowedTable(PostgresOptions options, SqlConnection connection) {
    this.options = options;
    this.connection = connection;
    name = TableName.require(connection, options.table());
    Prerequisites.check(connection, name);
    publication = new TablePublication(connection, name, options.publication());
    publication.check();
  }

  Relation relation() {
    return Relation.ofTable(connection, name);
  }

  TablePublication publication() {
    return publication;
  }

  ReplicationSlot slot(String slotName) {
    return new ReplicationSlot(connection, publication, slotName);
  }

  /** Makes the slot before any row is read, so that it has every change that a row may lack. */
  LogPosition start(SourceContext context) {
    String slotName = ownSlot(context);
    long lsn = slot(slotName).start();
    return new LogPosition(slotName, TableIdentity.of(connection, name), lsn, 0, List.of(), false);
  }

  /** Where to go on from a commit. */
  LogPosition resume(LogPosition kept, SourceContext context) {
    verify(kept);
    if (kept.isOriginals()) {
      String own = ownSlot(context);
      if (own.equals(kept.slot())) {
        throw sharesSlot(kept);
      }
      slot(own).copy(kept.slot(), kept.lsn(), options.onGap());
      return resume(kept.inOwnSlot(own), context);
    }
    long lsn = slot(kept.slot()).resume(kept.lsn(), options.onGap(), context);
    return lsn == kept.lsn() ? kept : kept.at(lsn, 0);
  }

  /** Throws unless the table and the slot are those that a position is in. */
  void verify(LogPosition position) {
    if (position.isOriginals() && position.slot().equals(options.slot())) {
      throw sharesSlot(position);
    } else if (!position.isOriginals()
        && options.slot() != null
        && !options.slot().equals(position.slot())) {
      throw new SegueException(
              "the checkpoint reads the slot `"
                  + position.slot()
                  + "`, but the job now names `"
                  + options.slot()
                  + "`.")
          .withNote("Change it back, or use a new checkpoint.");
    }
    position.table().requireSame(TableIdentity.of(connection, name));
  }

  private String ownSlot(SourceContext context) {
    return requireNonNullElse(
        options.slot(),
        TablePublication.defaultName(
            name, connection.text("SELECT current_database()") + context.durableFolder()));
  }

  private static SegueException sharesSlot(LogPosition position) {
    return new SegueException(
        "this checkpoint is a fork, and its original reads the slot `"
            + position.slot()
            + "`. Give the fork another `slot`.");
  }
}
