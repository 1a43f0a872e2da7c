package dev.segue.connectors.jdbc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import java.io.Serializable;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database, and the login to it. Its text form holds no secret. */
public record SqlDatabase(String url, Map<String, String> properties) implements Serializable {
  private static final String POSTGRES = "jdbc:postgresql:";
  private static final Pattern POSTGRES_SCHEME = Pattern.compile("(?s)(jdbc:)?postgres(ql)?:.*");
  private static final String HOST = "(?:\\[[^\\]]*\\]|[^/?@:,]*)(?::\\d+)?";
  private static final Pattern POSTGRES_URL =
      Pattern.compile(
          "(?:jdbc:)?postgres(?:ql)?:"
              + "(?://(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?"
              + "(?<hosts>"
              + HOST
              + "(?:,"
              + HOST
              + ")*)(?:/|(?=\\?|$)))?"
              + "(?<database>[^/?@;]*)(?:\\?(?<parameters>.*))?");

  /**
   * The SQL states of a connection that is lost, a server that is stopping, starting or full, and a
   * lost race.
   */
  private static final Pattern OUTAGE =
      Pattern.compile("08(?!004|P01)...|57P0[1235]|53300|40001|40P01|55006");

  static SqlDatabase of(String url, @Nullable String user, @Nullable String password) {
    Map<String, String> properties = new HashMap<>();
    String address =
        POSTGRES_SCHEME.matcher(url).matches() ? postgresAddress(url, properties) : url;
    if (user != null) {
      properties.put("user", user);
    }
    if (password != null) {
      properties.put("password", password);
    }
    return new SqlDatabase(address, properties);
  }

  public boolean isPostgres() {
    return url.startsWith(POSTGRES);
  }

  /** The same database with some more of the driver's properties. */
  public SqlDatabase with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return new SqlDatabase(url, all);
  }

  /** Makes something that keeps a connection. The connection is closed if that fails. */
  public <T> T connectFor(Function<SqlConnection, T> owner) {
    SqlConnection connection = connect();
    try {
      return owner.apply(connection);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  public SqlConnection connect() {
    Properties all = new Properties();
    if (isPostgres()) {
      all.putAll(PostgresDriver.DEFAULTS);
    }
    all.putAll(properties);
    try {
      Connection connection =
          isPostgres() ? PostgresDriver.connect(url, all) : driver().connect(url, all);
      return new SqlConnection(this, connection);
    } catch (SQLException e) {
      throw withLoginAdvice(explain(e), stateOf(e));
    }
  }

  /** A driver's error as users see it. The query retries those that an outage causes. */
  public SegueException explain(SQLException failure) {
    String message =
        this
            + ": "
            + String.valueOf(failure.getMessage())
                .replace(url, toString())
                .replaceFirst("^(ERROR|FATAL): ", "");
    boolean isOutage =
        OUTAGE.matcher(stateOf(failure)).matches()
            || failure instanceof SQLTransientException
            || failure instanceof SQLRecoverableException;
    return isOutage
        ? new UnavailableException(message, failure)
        : new SegueException(message, failure).fatal();
  }

  /** Whether an error came from the database with one of some SQL states. */
  public static boolean hasState(SegueException error, String... states) {
    return error.getCause() instanceof SQLException cause
        && List.of(states).contains(stateOf(cause));
  }

  /** The URL without its login and its parameters. */
  @Override
  public String toString() {
    return url.replaceFirst("(?is)\\W\\w*(password|pwd)\\s*=.*", "")
        .replaceFirst("(?s)(//|:(?=[^:/]+/[^/])).*@", "$1")
        .replaceFirst("(?s)[?;].*", "");
  }

  /**
   * Moves the login and the parameters out of the URL, since the driver logs one that it cannot
   * parse.
   */
  private static String postgresAddress(String url, Map<String, String> properties) {
    Matcher parts = POSTGRES_URL.matcher(url);
    if (!parts.matches()) {
      throw new SegueException("`url` must look like jdbc:postgresql://host:5432/database.")
          .withNote("Give the login as `user` and `password`.");
    }
    for (String part : List.of("user", "password")) {
      if (parts.group(part) != null) {
        properties.put(part, decode(parts.group(part).replace("+", "%2B")));
      }
    }
    for (String parameter : requireNonNullElse(parts.group("parameters"), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (!parameter.isEmpty()) {
        properties.put(pair[0], pair.length == 1 ? "" : decode(pair[1]));
      }
    }
    String hosts = parts.group("hosts");
    return POSTGRES + (hosts == null ? "" : "//" + hosts + "/") + parts.group("database");
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      // The cause would quote the text, which may be a password.
      throw new SegueException("`url` has a `%` that starts no escape. Write it as `%25`.");
    }
  }

  /** DriverManager would hide the drivers that come by {@code --jars}. */
  private Driver driver() throws SQLException {
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new SegueException(
        "no JDBC driver takes the URL " + this + ". Give its jar with `--jars`.");
  }

  private SegueException withLoginAdvice(SegueException error, String state) {
    String user =
        SqlConnection.quote(properties.getOrDefault("user", System.getProperty("user.name")), "\"");
    if (isPostgres() && state.equals("28P01")) {
      return error.withNote(
          "Correct `user` and `password`, or set the password: ALTER ROLE "
              + user
              + " PASSWORD '...';");
    }
    if (isPostgres() && state.equals("42501")) {
      String name = SqlConnection.quote(decode(url.replaceFirst(".*[/:]", "")), "\"");
      return error.withNote("Run: GRANT CONNECT ON DATABASE " + name + " TO " + user + ";");
    }
    return error;
  }

  private static String stateOf(SQLException failure) {
    return requireNonNullElse(failure.getSQLState(), "");
  }
}
