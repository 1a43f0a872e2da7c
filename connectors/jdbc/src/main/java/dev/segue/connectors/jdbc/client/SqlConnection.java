package dev.segue.connectors.jdbc.client;

import dev.segue.spi.connector.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A JDBC connection whose errors are fit for users. Closing it rolls back what is not committed.
 */
public final class SqlConnection implements AutoCloseable {
  private final SqlDatabase database;
  private final Connection connection;

  /** Some use of JDBC. */
  @FunctionalInterface
  public interface Call<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Makes a value of a result's current row. */
  @FunctionalInterface
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  SqlConnection(SqlDatabase database, Connection connection) {
    this.database = database;
    this.connection = connection;
  }

  public SqlDatabase database() {
    return database;
  }

  /** The driver's own connection. Its errors need {@link SqlDatabase#explain}. */
  public Connection jdbc() {
    return connection;
  }

  public <T> T call(Call<T> call) {
    try {
      return call.on(connection);
    } catch (SQLException e) {
      throw database.explain(e);
    }
  }

  /** A name as SQL must spell it. */
  public String quote(String name) {
    return quote(name, call(jdbc -> jdbc.getMetaData().getIdentifierQuoteString()).strip());
  }

  static String quote(String name, String mark) {
    return mark + name.replace(mark, mark + mark) + mark;
  }

  /** Some columns' names, as a list in SQL. */
  public String names(List<SqlColumn> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(Collectors.joining(", "));
  }

  /** Runs a statement as it stands, and returns the number of rows that it changed. */
  public long execute(String sql) {
    return call(
        jdbc -> {
          try (Statement statement = jdbc.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
          }
        });
  }

  /** Runs a statement with parameters, and returns the number of rows that it changed. */
  public long update(String sql, Object... parameters) {
    return call(
        jdbc -> {
          try (PreparedStatement statement = prepare(sql, List.of(parameters))) {
            return statement.executeUpdate();
          }
        });
  }

  public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
    return call(
        jdbc -> {
          // A prepared statement would take PostgreSQL's operator `?` in a user's query for a
          // parameter.
          try (Statement statement =
                  parameters.length == 0
                      ? jdbc.createStatement()
                      : prepare(sql, List.of(parameters));
              ResultSet rows =
                  statement instanceof PreparedStatement prepared && parameters.length > 0
                      ? prepared.executeQuery()
                      : statement.executeQuery(sql)) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
              values.add(mapper.map(rows));
            }
            return values;
          }
        });
  }

  /** The one value that a query gives. */
  public String text(String sql, Object... parameters) {
    return query(sql, row -> row.getString(1), parameters).get(0);
  }

  /** Whether a condition holds. */
  public boolean holds(String condition, Object... parameters) {
    return query("SELECT " + condition, row -> row.getBoolean(1), parameters).get(0);
  }

  public PreparedStatement prepare(String sql, List<?> parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
    return statement;
  }

  /** Starts a transaction, which lasts until {@link #commit} or {@link #rollback}. */
  public void begin() {
    call(
        jdbc -> {
          jdbc.setAutoCommit(false);
          return jdbc;
        });
  }

  public void commit() {
    call(
        jdbc -> {
          jdbc.commit();
          jdbc.setAutoCommit(true);
          return jdbc;
        });
  }

  public void rollback() {
    call(
        jdbc -> {
          if (!jdbc.getAutoCommit()) {
            jdbc.rollback();
            jdbc.setAutoCommit(true);
          }
          return jdbc;
        });
  }

  @Override
  public void close() {
    // Some drivers commit on close. PostgreSQL's does not, and its rollback would wait for an
    // abandoned COPY.
    if (!database.isPostgres()) {
      Resources.discard(this::rollback);
    }
    Resources.discard(connection);
  }
}
