package dev.segue.connectors.jdbc.client;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.SegueException;
import java.util.List;
import java.util.stream.Stream;

/** Refuses a PostgreSQL user who lacks a privilege, with the statement that grants it. */
public final class Privileges {
  private Privileges() {}

  /** Checks only in PostgreSQL, since other databases have no standard way to ask. */
  public static void onTable(SqlConnection connection, TableName table, String... privileges) {
    if (!connection.database().isPostgres()) {
      return;
    }
    onSchema(connection, requireNonNull(table.schema()), "USAGE");
    String name = table.sql(connection);
    List<String> missing =
        Stream.of(privileges)
            .filter(privilege -> !connection.holds("has_table_privilege(?, ?)", name, privilege))
            .toList();
    if (!missing.isEmpty()) {
      throw refusal(connection, String.join(", ", missing) + " ON " + name);
    }
  }

  /** Requires that a table can be created. */
  public static void toCreate(SqlConnection connection, TableName table) {
    if (!connection.database().isPostgres()) {
      return;
    }
    String schema =
        table.schema() != null
            ? table.schema()
            : connection.text("SELECT coalesce(current_schema(), 'public')");
    if (!connection.holds("EXISTS (SELECT FROM pg_namespace WHERE nspname = ?)", schema)) {
      throw new SegueException("there is no schema `" + schema + "`.")
          .withNote(
              "Run: CREATE SCHEMA "
                  + connection.quote(schema)
                  + " AUTHORIZATION "
                  + user(connection)
                  + ";");
    }
    onSchema(connection, schema, "USAGE");
    onSchema(connection, schema, "CREATE");
  }

  /** The user's name, as SQL spells it. */
  public static String user(SqlConnection connection) {
    return connection.quote(connection.text("SELECT current_user"));
  }

  private static void onSchema(SqlConnection connection, String schema, String privilege) {
    if (!connection.holds("has_schema_privilege(?, ?)", schema, privilege)) {
      throw refusal(connection, privilege + " ON SCHEMA " + connection.quote(schema));
    }
  }

  private static SegueException refusal(SqlConnection connection, String privilege) {
    String user = user(connection);
    return new SegueException(
            "the user " + user + " lacks a privilege in " + connection.database() + ".")
        .withNote("Run: GRANT " + privilege + " TO " + user + ";");
  }
}
