package dev.segue.integration.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database, as its owner sees it. */
record TestDatabase(String name, String url, String user) {
  Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, "");
  }

  void execute(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** A query's rows, with a bar between their values. */
  List<String> rows(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(String.join("|", values));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  long count(String from) {
    return Long.parseLong(rows("SELECT count(*) FROM " + from).get(0));
  }

  /**
   * Some of the rows that only one of two queries gives, or that they give a different number of
   * times.
   */
  List<String> differences(String expected, String actual) {
    return rows(
        "(SELECT 'missing', * FROM ((%1$s) EXCEPT ALL (%2$s)) a LIMIT 5) UNION ALL (SELECT 'extra', * FROM ((%2$s) EXCEPT ALL (%1$s)) b LIMIT 5)"
            .formatted(expected, actual));
  }

  /** The options that reach it, for a job file. */
  String login() {
    return "url: '" + url + "', user: " + user;
  }
}
