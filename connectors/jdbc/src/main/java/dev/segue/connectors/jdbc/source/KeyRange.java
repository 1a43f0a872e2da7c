package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.type.JdbcValues;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The rows whose keys lie between two bounds. A bound has a text for each of the key's columns, or
 * none if that side is open.
 *
 * @param isNulls whether it is instead the rows whose key is null
 */
record KeyRange(List<SqlColumn> key, List<String> after, List<String> through, boolean isNulls)
    implements Serializable {
  static final KeyRange ALL = new KeyRange(List.of(), List.of(), List.of(), false);

  /** The key of the last of the first rows after a bound; empty if there are fewer. */
  static List<String> boundAfter(
      SqlConnection connection, String from, List<SqlColumn> key, List<String> after, long rows) {
    List<Object> parameters = new ArrayList<>();
    String names = connection.names(key);
    String select =
        "SELECT "
            + names
            + " FROM "
            + from
            + new KeyRange(key, after, List.of(), false).where(connection, parameters)
            + " ORDER BY "
            + names;
    if (!connection.database().isPostgres()) {
      return connection.call(
          jdbc -> {
            try (PreparedStatement statement = connection.prepare(select, parameters)) {
              statement.setMaxRows(Math.toIntExact(rows));
              try (ResultSet keys = statement.executeQuery()) {
                long seen = 0;
                while (seen < rows && keys.next()) {
                  seen++;
                }
                return seen < rows
                    ? List.of()
                    : List.of(String.valueOf(JdbcValues.read(keys, 1, key.get(0).type())));
              }
            }
          });
    }
    List<List<String>> found =
        connection.query(
            select + " OFFSET " + (rows - 1) + " LIMIT 1",
            row -> {
              List<String> values = new ArrayList<>();
              while (values.size() < key.size()) {
                values.add(row.getString(values.size() + 1));
              }
              return values;
            });
    return found.isEmpty() ? List.of() : found.get(0);
  }

  /** Its {@code WHERE} clause, whose parameters are added to a list. */
  String where(SqlConnection connection, List<Object> parameters) {
    if (key.isEmpty()) {
      return "";
    }
    StringBuilder sql =
        new StringBuilder(
            " WHERE "
                + connection.quote(key.get(0).name())
                + (isNulls ? " IS NULL" : " IS NOT NULL"));
    if (!after.isEmpty()) {
      sql.append(" AND (")
          .append(connection.names(key))
          .append(") > ")
          .append(values(connection, after, parameters));
    }
    if (!through.isEmpty()) {
      sql.append(" AND (")
          .append(connection.names(key))
          .append(") <= ")
          .append(values(connection, through, parameters));
    }
    return sql.toString();
  }

  /** PostgreSQL's {@code COPY} takes no parameters, so its bounds are literals. */
  private String values(SqlConnection connection, List<String> bound, List<Object> parameters) {
    if (!connection.database().isPostgres()) {
      parameters.add(JdbcValues.parse(bound.get(0), key.get(0).type()));
      return "?";
    }
    return bound.stream()
        .map(text -> "'" + text.replace("'", "''") + "'")
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
