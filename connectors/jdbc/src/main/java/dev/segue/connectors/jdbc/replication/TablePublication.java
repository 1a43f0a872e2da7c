package dev.segue.connectors.jdbc.replication;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import java.util.Locale;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The publication that puts a table's changes into a slot's stream. */
final class TablePublication {
  private static final int LONGEST_STEM = 40;

  private final SqlConnection connection;
  private final TableName table;
  private final String name;
  private final boolean isUsers;

  TablePublication(SqlConnection connection, TableName table, @Nullable String given) {
    this.connection = connection;
    this.table = table;
    name = given == null ? defaultName(table, "") : given;
    isUsers = given != null;
  }

  /**
   * A name for a slot or a publication that shows its table, and differs with the table and some
   * other text.
   */
  static String defaultName(TableName table, String distinction) {
    String stem = table.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    CRC32 hash = new CRC32();
    hash.update((table + distinction).getBytes(UTF_8));
    return "segue_"
        + stem.substring(0, Math.min(stem.length(), LONGEST_STEM))
        + "_"
        + Long.toHexString(hash.getValue());
  }

  String name() {
    return name;
  }

  boolean hasTable() {
    return hasTableWhere("true");
  }

  /** Throws unless it publishes all of the table's changes, or this user can make it so. */
  void check() {
    if (hasTable()) {
      // Row filters came with version 15.
      Prerequisites.refuseUnless(
          hasTableWhere("to_jsonb(t) ->> 'rowfilter' IS NULL"),
          "the publication `"
              + name
              + "` filters the rows of "
              + table
              + ", so its changes would not fit its snapshot.",
          alter() + " DROP TABLE " + table.sql(connection) + "; " + statement());
    }
    if (exists()) {
      Prerequisites.refuseUnless(
          connection.holds(
              "(SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate FROM pg_publication WHERE pubname = ?::name)",
              name),
          "the publication `" + name + "` leaves out some kinds of change.",
          alter() + " SET (publish = 'insert, update, delete, truncate');");
    }
    if (!hasTable()) {
      Prerequisites.refuseUnless(
          !isUsers || !exists(),
          "the publication `" + name + "` does not have " + table + ".",
          statement());
      Prerequisites.refuseUnless(
          connection.holds(
              "has_database_privilege(current_database(), 'CREATE') AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = ?::regclass), 'USAGE')",
              table.sql(connection)),
          "only an owner of "
              + table
              + " who may create things in the database can publish it, and the user "
              + Privileges.user(connection)
              + " is none.",
          statement());
    }
  }

  /** Makes it, or adds the table to it. */
  void publish() {
    try {
      connection.execute(statement());
    } catch (SegueException e) {
      // Another query of the same table may have been first.
      if (!hasTable()) {
        throw e;
      }
    }
  }

  private String statement() {
    return exists()
        ? alter()
            + " ADD TABLE "
            + table.sql(connection)
            + "; "
            + alter()
            + " SET (publish_via_partition_root = true);"
        : "CREATE PUBLICATION "
            + connection.quote(name)
            + " FOR TABLE "
            + table.sql(connection)
            + " WITH (publish_via_partition_root = true);";
  }

  private String alter() {
    return "ALTER PUBLICATION " + connection.quote(name);
  }

  private boolean exists() {
    return connection.holds("EXISTS (SELECT FROM pg_publication WHERE pubname = ?::name)", name);
  }

  private boolean hasTableWhere(String condition) {
    return connection.holds(
        "EXISTS (SELECT FROM pg_publication_tables t WHERE pubname = ?::name AND schemaname = ? AND tablename = ? AND "
            + condition
            + ")",
        name,
        requireNonNull(table.schema()),
        table.name());
  }
}
