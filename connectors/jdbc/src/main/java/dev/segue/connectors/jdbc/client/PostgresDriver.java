package dev.segue.connectors.jdbc.client;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** Opens PostgreSQL connections, which all print values in the same way. */
final class PostgresDriver {
  /** What a URL's parameters may change. */
  static final Map<String, String> DEFAULTS =
      Map.of(
          "ApplicationName", "segue",
          "loginTimeout", String.valueOf(ConnectorContext.CHECK_TIMEOUT.toSeconds()),
          "tcpKeepAlive", "true");

  /**
   * A batch's snapshot is held by a transaction that idles while tasks read, so that has no
   * timeout.
   */
  private static final String SETTINGS =
      """
      SET TimeZone = 'UTC'; SET IntervalStyle = 'postgres'; SET bytea_output = 'hex';
      SET extra_float_digits = 3; SET standard_conforming_strings = on;
      SET idle_in_transaction_session_timeout = 0""";

  private PostgresDriver() {}

  static Connection connect(String url, Properties properties) throws SQLException {
    properties.setProperty("binaryTransfer", "false");
    Connection connection = requireNonNull(new Driver().connect(url, properties));
    try (Statement statement = connection.createStatement()) {
      statement.execute(SETTINGS);
      return connection;
    } catch (SQLException e) {
      Resources.discard(connection);
      throw e;
    }
  }
}
