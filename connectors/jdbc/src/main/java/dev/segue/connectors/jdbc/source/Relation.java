package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.Privileges;
import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query, as it is now.
 *
 * @param table null for a query
 * @param from its SQL
 */
public record Relation(
    SqlDatabase database,
    @Nullable TableName table,
    String from,
    List<SqlColumn> columns,
    List<String> primaryKey) {

  public static Relation ofTable(SqlConnection connection, TableName table) {
    Privileges.onTable(connection, table, "SELECT");
    String from = table.sql(connection);
    return new Relation(
        connection.database(),
        table,
        from,
        SqlColumn.describe(connection, from),
        table.primaryKey(connection));
  }

  static Relation ofQuery(SqlConnection connection, String query) {
    // The line break ends a comment on the query's last line.
    String from = "(" + query.strip().replaceFirst(";$", "") + "\n) segue_query";
    return new Relation(
        connection.database(), null, from, SqlColumn.describe(connection, from), List.of());
  }

  /** What messages call it. */
  public String label() {
    return table == null ? "the query" : table.toString();
  }

  public SourceColumns sourceColumns(List<String> asText) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlColumn column : columns) {
      if (!names.add(column.name())) {
        throw new SegueException(
            label()
                + " has two columns named `"
                + column.name()
                + "`. Give one of them another name.");
      }
    }
    List<SqlColumn> texts = SqlColumn.named(columns, asText);
    List<SqlColumn> read =
        columns.stream()
            .map(column -> texts.contains(column) ? column.withType(Primitive.STRING) : column)
            .toList();
    return new SourceColumns(SqlColumn.schemaOf(read), List.of(), Map.of(), primaryKey);
  }

  /** A reader of the columns that the query started with, which must be as they were. */
  public TableReader reader(Projection projection, @Nullable String snapshot) {
    List<SqlColumn> read = new ArrayList<>();
    for (Field field : projection.schema().fields()) {
      SqlColumn column =
          columns.stream()
              .filter(each -> each.name().equals(field.name()))
              .findFirst()
              .orElseThrow(() -> changed(label(), field.name(), "is gone"));
      if (field.type() != Primitive.STRING && !field.type().equals(column.type())) {
        throw changed(
            label(), field.name(), "was " + field.type() + ", and is now " + column.type());
      }
      read.add(column.withType(field.type()));
    }
    return new TableReader(database, label(), from, table != null, read, projection, snapshot);
  }

  /** Throws if a column is no longer of its type, since its bytes would then have been misread. */
  void requireUnchanged(SqlConnection connection) {
    List<SqlColumn> now = SqlColumn.describe(connection, from);
    for (SqlColumn column : columns) {
      if (!now.contains(column)) {
        throw changed(label(), column.name(), "has been dropped, or has changed its type");
      }
    }
  }

  /** The error for a column that is no longer what the query has read. */
  public static SegueException changed(String table, String column, String how) {
    return cannotFollow("the column `" + column + "` of " + table + " " + how + ".");
  }

  /** The error for something that happened to a table, and that no row or change can tell. */
  public static SegueException cannotFollow(String what) {
    return new SegueException(what)
        .withNote(
            "To read the table as it is now, start again with a new checkpoint and an empty output.")
        .fatal();
  }
}
