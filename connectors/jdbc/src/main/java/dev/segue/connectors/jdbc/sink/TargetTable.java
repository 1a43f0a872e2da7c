package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.connectors.jdbc.type.JdbcValues;
import dev.segue.connectors.jdbc.type.PostgresTypes;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The table that a sink writes.
 *
 * @param columns its column for each of the stream's
 */
record TargetTable(String sql, List<SqlColumn> columns, List<Integer> key) {

  /** Describes a table, or throws if the stream cannot be written to it. */
  static TargetTable of(SqlConnection connection, TableName name, WritePlan plan) {
    Privileges.onTable(
        connection,
        name,
        switch (plan.mode()) {
          case APPEND -> new String[] {"SELECT", "INSERT"};
          case REPLACE -> new String[] {"SELECT", "INSERT", "DELETE"};
          case UPSERT_ROWS, UPSERT_CHANGES -> new String[] {"SELECT", "INSERT", "UPDATE", "DELETE"};
        });
    String sql = name.sql(connection);
    List<SqlColumn> stored = SqlColumn.describe(connection, sql);
    StructType known = SqlColumn.schemaOf(stored);
    for (Field field : plan.schema().fields()) {
      if (known.find(field.name()) < 0) {
        throw new SegueException(name + " has no column `" + field.name() + "`.")
            .withNote(
                "Drop it from the stream, or run: ALTER TABLE "
                    + sql
                    + " ADD "
                    + definition(connection, field)
                    + ";");
      }
    }
    TargetTable table =
        new TargetTable(sql, SqlColumn.named(stored, plan.schema().names()), plan.key());
    if (plan.upserts() && connection.database().isPostgres() && !table.hasUniqueKey(connection)) {
      throw new SegueException(
              name + " has no primary key or unique index on the columns to upsert by.")
          .withNote(
              "Run: ALTER TABLE "
                  + sql
                  + " ADD "
                  + constraint(plan, connection.names(table.keyColumns()))
                  + ";");
    }
    return table;
  }

  /** The statement that creates a table for a stream. */
  static String creation(SqlConnection connection, TableName name, WritePlan plan) {
    List<String> parts = new ArrayList<>();
    plan.schema().fields().forEach(field -> parts.add(definition(connection, field)));
    if (!plan.key().isEmpty()) {
      parts.add(
          constraint(
              plan,
              plan.key().stream()
                  .map(plan.schema()::name)
                  .map(connection::quote)
                  .collect(Collectors.joining(", "))));
    }
    return "CREATE TABLE " + name.sql(connection) + " (" + String.join(", ", parts) + ")";
  }

  List<SqlColumn> keyColumns() {
    return key.stream().map(columns::get).toList();
  }

  boolean hasNullKey(Batch batch, int row) {
    for (int column : key) {
      if (batch.column(column).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasUniqueKey(SqlConnection connection) {
    return connection.holds(
        """
        EXISTS (SELECT FROM pg_index WHERE indrelid = ?::regclass AND indisunique AND indimmediate AND indisvalid
          AND indpred IS NULL AND indnkeyatts = ? AND ?::text[] <@ ARRAY(SELECT attname::text FROM pg_attribute
            WHERE attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1])))""",
        sql,
        key.size(),
        keyColumns().stream().map(SqlColumn::name).toArray(String[]::new));
  }

  private static String constraint(WritePlan plan, String names) {
    return (plan.hasNullKeys() ? "UNIQUE (" : "PRIMARY KEY (") + names + ")";
  }

  private static String definition(SqlConnection connection, Field field) {
    try {
      return connection.quote(field.name())
          + " "
          + (connection.database().isPostgres()
              ? PostgresTypes.nameOf(field.type())
              : JdbcValues.nameOf(field.type()));
    } catch (SegueException e) {
      throw e.within("`" + field.name() + "`");
    }
  }
}
