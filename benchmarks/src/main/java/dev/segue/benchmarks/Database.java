package dev.segue.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.duckdb.DuckDBConnection;

/** DuckDB, which makes the data and judges the output. It shares no code with any engine. */
public final class Database implements AutoCloseable {
  private static final String ADDRESS =
      "jdbc:duckdb:;jdbc_stream_results=true;autoinstall_known_extensions=false";

  private final DuckDBConnection connection;
  private final Map<String, Fingerprint> answers = new HashMap<>();

  /** Takes the current row of a result. */
  @FunctionalInterface
  interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** Stands for a bag of rows, whatever their order. */
  private record Fingerprint(long rows, String hashSum) {}

  Database(Path spill) throws IOException {
    try {
      connection = DriverManager.getConnection(ADDRESS).unwrap(DuckDBConnection.class);
      execute("SET memory_limit = '3GB'; SET temp_directory = " + quote(spill));
      execute(script("data.sql"));
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  /** Runs one statement on two threads, in a process of its own, as a floor for the engines. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection floor = DriverManager.getConnection(ADDRESS);
        Statement statement = floor.createStatement()) {
      statement.execute("SET threads = 2; SET preserve_insertion_order = false; " + arguments[0]);
    }
  }

  /** A file of SQL among this package's resources. */
  static String script(String name) {
    try (InputStream text = requireNonNull(Database.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String quote(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  /** The table of the Parquet files in a folder. */
  static String parquet(Path folder) {
    return "read_parquet(" + quote(folder.resolve("*.parquet")) + ")";
  }

  /** Writes a table to a file in the format that its name implies. */
  void copy(String table, Path file) {
    copy(table, file, "");
  }

  void copy(String table, Path file, String options) {
    execute("COPY (FROM %s) TO %s %s".formatted(table, quote(file), options));
  }

  /** Writes a table of one column as lines of text. */
  void copyLines(String table, Path file) {
    copy(table, file, "(FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\t')");
  }

  void execute(String sql) {
    try (Connection own = connection.duplicate();
        Statement statement = own.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void forEach(String query, RowVisitor visitor) {
    try (Connection own = connection.duplicate();
        Statement statement = own.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Fails unless a table has each of the distinct rows of another just once, and no more. */
  void requireDistinctRows(String columns, String actual, String input) {
    requireHashes(
        "SELECT DISTINCT hash(%s) AS h FROM %s".formatted(columns, input), columns, actual);
  }

  /**
   * Fails unless a table has the rows of a query, each as often. Values are compared as text and
   * times as numbers, since engines differ in the widths of their types and in whether a time has a
   * zone.
   */
  void requireAnswer(String actual, String query) {
    StringJoiner columns = new StringJoiner(", ");
    forEach(
        "SELECT column_name, column_type FROM (DESCRIBE " + query + ")",
        row ->
            columns.add(
                row.getString(2).startsWith("TIMESTAMP")
                    ? "epoch_us(" + row.getString(1) + ")"
                    : row.getString(1) + "::VARCHAR"));
    requireHashes(
        "SELECT hash(%s) AS h FROM (%s)".formatted(columns, query), columns.toString(), actual);
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private void requireHashes(String hashes, String columns, String actual) {
    Fingerprint expected = answers.computeIfAbsent(hashes, this::fingerprint);
    Fingerprint found = fingerprint("SELECT hash(%s) AS h FROM %s".formatted(columns, actual));
    if (!found.equals(expected)) {
      throw new FailedRun(
          found.rows() == expected.rows()
              ? "the rows have wrong values"
              : found.rows() + " rows instead of " + expected.rows());
    }
  }

  private Fingerprint fingerprint(String hashes) {
    List<Fingerprint> result = new ArrayList<>();
    forEach(
        "SELECT count(*), coalesce(sum(h), 0)::VARCHAR FROM (" + hashes + ")",
        row -> result.add(new Fingerprint(row.getLong(1), row.getString(2))));
    return result.get(0);
  }

  private static FailedRun failure(SQLException e) {
    return new FailedRun("DuckDB: " + String.valueOf(e.getMessage()).replaceAll("[\\s|]+", " "));
  }
}
