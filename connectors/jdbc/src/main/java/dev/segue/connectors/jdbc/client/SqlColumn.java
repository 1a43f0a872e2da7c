package dev.segue.connectors.jdbc.client;

import dev.segue.connectors.jdbc.type.JdbcValues;
import dev.segue.connectors.jdbc.type.PostgresTypes;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A column of a table or of a query's result.
 *
 * @param type what it is read as
 * @param code its type in the database: an OID in PostgreSQL, and elsewhere one of {@link
 *     java.sql.Types}
 */
public record SqlColumn(String name, DataType type, int code) implements Serializable {

  /** The columns of whatever may follow {@code FROM}. */
  public static List<SqlColumn> describe(SqlConnection connection, String from) {
    return connection.call(
        jdbc -> {
          try (Statement statement = jdbc.createStatement();
              ResultSet none = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
            ResultSetMetaData metadata = none.getMetaData();
            List<SqlColumn> columns = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
              boolean isPostgres = connection.database().isPostgres();
              int code = isPostgres ? PostgresTypes.oidOf(none, i) : metadata.getColumnType(i);
              DataType type =
                  isPostgres
                      ? PostgresTypes.typeOf(code, metadata, i)
                      : JdbcValues.typeOf(metadata, i);
              columns.add(new SqlColumn(metadata.getColumnLabel(i), type, code));
            }
            return columns;
          }
        });
  }

  public static StructType schemaOf(List<SqlColumn> columns) {
    return new StructType(
        columns.stream().map(column -> new Field(column.name, column.type)).toList());
  }

  /** The columns that have some names. */
  public static List<SqlColumn> named(List<SqlColumn> columns, List<String> names) {
    StructType schema = schemaOf(columns);
    return names.stream().map(name -> columns.get(schema.indexOf(name))).toList();
  }

  public SqlColumn withType(DataType other) {
    return new SqlColumn(name, other, code);
  }
}
