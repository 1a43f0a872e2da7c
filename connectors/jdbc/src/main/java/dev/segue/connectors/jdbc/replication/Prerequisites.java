package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import java.util.function.Predicate;

/**
 * Refuses a server, a user or a table that cannot be followed, with the statement that fixes it.
 */
final class Prerequisites {
  private static final int LEAST_VERSION = 13;

  private Prerequisites() {}

  static void check(SqlConnection connection, TableName table) {
    checkServer(connection);
    String user = Privileges.user(connection);
    // Amazon RDS grants replication through a role.
    refuseUnless(
        connection.holds(
            """
            EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)
              OR rolname = 'rds_replication' AND pg_has_role(oid, 'member'))"""),
        "the user " + user + " may not use replication.",
        "ALTER ROLE " + user + " REPLICATION;");
    Privileges.onTable(connection, table, "SELECT");
    refuseUnless(
        !connection.holds("row_security_active(?)", table.sql(connection)),
        "row security hides rows of "
            + table
            + " from the user "
            + user
            + ", but not their changes.",
        "ALTER ROLE " + user + " BYPASSRLS;");
    checkTable(connection, table);
  }

  static void refuseUnless(boolean holds, String problem, String statement) {
    if (!holds) {
      throw new SegueException(problem).withNote("Run: " + statement);
    }
  }

  private static void checkServer(SqlConnection connection) {
    int version = connection.call(jdbc -> jdbc.getMetaData().getDatabaseMajorVersion());
    if (version < LEAST_VERSION || connection.holds("pg_is_in_recovery()")) {
      throw new SegueException(
          "changes are read from a primary server of PostgreSQL "
              + LEAST_VERSION
              + " or later, but "
              + connection.database()
              + " is "
              + (version < LEAST_VERSION ? "version " + version : "a standby")
              + ".");
    }
    String level = connection.text("SHOW wal_level");
    refuseUnless(
        level.equals("logical"),
        "the server's `wal_level` is `" + level + "`, so its log holds no changes to read.",
        "ALTER SYSTEM SET wal_level = logical; and restart the server.");
  }

  /**
   * A table that is published without a replica identity refuses its users' updates, so this comes
   * first.
   */
  private static void checkTable(SqlConnection connection, TableName table) {
    String name = table.sql(connection);
    Predicate<String> has =
        condition ->
            connection.holds(
                "EXISTS (SELECT FROM pg_class c LEFT JOIN pg_index ON indrelid = c.oid AND indisprimary WHERE c.oid = ?::regclass AND ("
                    + condition
                    + "))",
                name);
    if (!has.test(
        "relkind = 'p' OR relkind = 'r' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)")) {
      throw new SegueException(
              table
                  + " is a view, a foreign table or a parent of other tables, so it has no changes of its own.")
          .withNote("Follow the tables beneath it, or read it once with the `jdbc` source.");
    }
    refuseUnless(
        has.test("relpersistence = 'p'"),
        table + " is unlogged, so the log holds none of its changes.",
        "ALTER TABLE " + name + " SET LOGGED;");
    refuseUnless(
        has.test("indisprimary"),
        table + " has no primary key, so nothing tells which row a change is of.",
        "ALTER TABLE " + name + " ADD PRIMARY KEY (...);");
    refuseUnless(
        has.test("indimmediate"),
        "the primary key of " + table + " is deferrable, so two rows may share a key for a time.",
        "ALTER TABLE " + name + " DROP CONSTRAINT ..., ADD PRIMARY KEY (...);");
    refuseUnless(
        has.test("relreplident IN ('d', 'f') OR indisreplident"),
        "the replica identity of " + table + " leaves its primary key out of the log.",
        "ALTER TABLE " + name + " REPLICA IDENTITY DEFAULT;");
  }
}
