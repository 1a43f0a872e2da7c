package dev.segue.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Reads and writes a PostgreSQL table, beside the {@code \copy} of {@code psql}. */
final class PostgresCopy {
  private static final String COLUMNS = "id, user_id, ts, country, amount, page";
  private static final String DEFINITION =
      "(id bigint, user_id bigint, ts timestamptz, country text, amount numeric(10,2), page text)";
  private static final String DIGEST =
      "SELECT count(*) || ' ' || sum(hashtextextended(t::text, 0)) FROM %s t";

  private final Bench bench;
  private final EmbeddedPostgres server;
  private final long rows;

  PostgresCopy(Bench bench) throws IOException {
    this.bench = bench;
    server = bench.postgres();
    rows = bench.scaled(5_000_000);
    if (query("SELECT to_regclass('events') IS NULL").equals("t")) {
      query("CREATE TABLE events " + DEFINITION);
      query(
          """
          INSERT INTO events SELECT i, abs(hashint8(i) %% 1000000), '2025-01-01Z'::timestamptz + i * interval '1 ms',
            'c' || i %% 20, i %% 20000 / 100.0, '/page/' || md5(i::text) FROM generate_series(1::bigint, %d) i"""
              .formatted(rows));
      query("ALTER TABLE events ADD PRIMARY KEY (id)");
      query("VACUUM ANALYZE events");
    }
  }

  List<Trial> snapshot() {
    return List.of(
        Trial.of(
            BenchmarkEngine.PSQL,
            run -> {
              Path file =
                  Files.createDirectories(run.folder().resolve("out")).resolve("events.csv");
              measure(run, "\\copy events TO " + Database.quote(file) + " CSV");
              requireAllRows("read_csv(" + Database.quote(file) + ", header = false)", "column0");
            }),
        Trial.segue(
            "jdbc",
            run -> {
              measure(run, "table");
              requireAllRows(run.output(), "id");
            }),
        Trial.segue(
            "postgres and changelog",
            run -> {
              measure(run, "snapshot");
              query("SELECT pg_drop_replication_slot('benchmark')");
              requireAllRows(run.output(), "id");
            }));
  }

  /** Fills an empty table, which has a primary key or no index. */
  List<Trial> load(boolean keyed) throws IOException {
    Path csv = bench.folder().resolve("postgres-events.csv");
    if (Files.notExists(csv)) {
      bench.execute("psql", "-X", uri(), "-c", "\\copy events TO " + Database.quote(csv) + " CSV");
    }
    String table =
        "read_csv(%s, header = false, columns = {id: 'BIGINT', user_id: 'BIGINT', ts: 'TIMESTAMPTZ', country: 'VARCHAR', amount: 'DECIMAL(10,2)', page: 'VARCHAR'})"
            .formatted(Database.quote(csv));
    Path files =
        bench.files(
            "postgres-events",
            "parquet",
            1,
            rows,
            (from, to, file) ->
                bench.database().copy("(SELECT " + COLUMNS + " FROM " + table + ")", file));
    String ending =
        (keyed ? "    keys: [id]\n" : "") + "checkpoint: checkpoint\ntrigger: availableNow\n";
    String expected = query(DIGEST.formatted("events"));
    return List.of(
        Trial.of(
            BenchmarkEngine.PSQL,
            run ->
                load(run, keyed, "\\copy loaded FROM " + Database.quote(csv) + " CSV", expected)),
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> load(run.withFiles(files).endingWith(ending), keyed, "load", expected)));
  }

  private void load(Run run, boolean keyed, String job, String expected)
      throws IOException, InterruptedException {
    query(
        "DROP TABLE IF EXISTS loaded; CREATE TABLE loaded "
            + DEFINITION
            + (keyed ? "; ALTER TABLE loaded ADD PRIMARY KEY (id)" : ""));
    query("CHECKPOINT");
    measure(run, job);
    if (!query(DIGEST.formatted("loaded")).equals(expected)) {
      throw new FailedRun("the loaded table differs from its source");
    }
  }

  /** The server's work is not in the process's CPU time, so the machine's load is recorded too. */
  private void measure(Run run, String job) throws IOException, InterruptedException {
    run.with("URL", uri()).measure(job);
    run.record("load", ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
  }

  private void requireAllRows(String table, String id) {
    bench
        .database()
        .forEach(
            "SELECT count(*), count(DISTINCT " + id + ") FROM " + table,
            row -> {
              if (row.getLong(1) != rows || row.getLong(2) != rows) {
                throw new FailedRun(row.getLong(1) + " rows came out of " + rows);
              }
            });
  }

  private String uri() {
    return "postgresql://postgres@localhost:" + server.getPort() + "/postgres";
  }

  /** Runs SQL, and returns its first value if it has one. */
  private String query(String sql) {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      return statement.execute(sql) && statement.getResultSet().next()
          ? statement.getResultSet().getString(1)
          : "";
    } catch (SQLException e) {
      throw new FailedRun(String.valueOf(e.getMessage()));
    }
  }
}
