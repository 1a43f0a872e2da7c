package dev.segue.connectors.jdbc.client;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's name, as the database stores it.
 *
 * @param schema null for the connection's default
 */
public record TableName(@Nullable String schema, String name) {
  private static final String PART = "(\"(?:[^\"]|\"\")+\"|[^.]+)";
  private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  /** Reads {@code table} or {@code schema.table}. A part that holds a dot needs double quotes. */
  public static TableName parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()) {
      throw new SegueException(
          "`table` must be a name or `schema.name`, but is `"
              + text
              + "`. Put a name that has a dot in double quotes.");
    }
    return new TableName(
        parts.group(1) == null ? null : unquote(parts.group(1)), unquote(parts.group(2)));
  }

  /**
   * The table or view that a text names: as it is spelled, or else as SQL folds it without quotes.
   */
  public static Optional<TableName> find(SqlConnection connection, String text) {
    boolean isUpper = connection.call(jdbc -> jdbc.getMetaData().storesUpperCaseIdentifiers());
    String folded = isUpper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    return parse(text)
        .locate(connection)
        .or(() -> text.contains("\"") ? Optional.empty() : parse(folded).locate(connection));
  }

  /** As {@link #find}, for a table that must exist. */
  public static TableName require(SqlConnection connection, String text) {
    return find(connection, text)
        .orElseThrow(
            () ->
                new SegueException(
                    "there is no table `" + text + "` in " + connection.database() + "."));
  }

  /** This name with its schema, if there is such a table. */
  public Optional<TableName> locate(SqlConnection connection) {
    if (!connection.database().isPostgres()) {
      return connection.call(
          jdbc ->
              locateIn(
                  jdbc.getMetaData(),
                  jdbc.getCatalog(),
                  schema == null ? jdbc.getSchema() : schema));
    }
    return connection
        .query(
            """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relname = ?::name AND (nspname = ?::name OR ? AND pg_table_is_visible(c.oid))""",
            row -> new TableName(row.getString(1), row.getString(2)),
            name,
            requireNonNullElse(schema, ""),
            schema == null)
        .stream()
        .findFirst();
  }

  /** Runs a statement that creates the table if it is missing, and returns whether it did. */
  public boolean createIfMissing(SqlConnection connection, Supplier<String> statement) {
    if (locate(connection).isPresent()) {
      return false;
    }
    try {
      connection.execute(statement.get());
      return true;
    } catch (SegueException e) {
      // Another query may have been first.
      if (locate(connection).isEmpty()) {
        throw e;
      }
      return false;
    }
  }

  public String sql(SqlConnection connection) {
    return (schema == null ? "" : connection.quote(schema) + ".") + connection.quote(name);
  }

  /** The names of its primary key's columns, in order; empty if it has none. */
  public List<String> primaryKey(SqlConnection connection) {
    return connection.call(
        jdbc -> {
          Map<Integer, String> columns = new TreeMap<>();
          try (ResultSet rows =
              jdbc.getMetaData().getPrimaryKeys(jdbc.getCatalog(), schema, name)) {
            while (rows.next()) {
              columns.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
            }
          }
          return List.copyOf(columns.values());
        });
  }

  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }

  private Optional<TableName> locateIn(
      DatabaseMetaData metadata, @Nullable String catalog, @Nullable String inSchema)
      throws SQLException {
    // The names are taken as patterns, so each match is compared again.
    try (ResultSet tables = metadata.getTables(catalog, inSchema, name, null)) {
      while (tables.next()) {
        String found = tables.getString("TABLE_SCHEM");
        if (tables.getString("TABLE_NAME").equals(name)
            && (found == null || inSchema == null || found.equals(inSchema))) {
          return Optional.of(new TableName(inSchema, name));
        }
      }
    }
    return Optional.empty();
  }

  private static String unquote(String part) {
    return part.length() > 2 && part.startsWith("\"") && part.endsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }
}
