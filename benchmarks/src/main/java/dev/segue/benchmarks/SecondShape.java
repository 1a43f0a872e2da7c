package dev.segue.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Workloads over data unlike the main workloads', to show whether a gain is general. */
final class SecondShape {
  private static final String WIDE_COLUMNS =
      """
      tenant, serial, epoch_us(ts), title, body, link, origin, status, quantity, stars, account,
      product, price, tax, latitude, longitude, weight, gift, due, port""";
  private static final String GROUP_COLUMNS =
      "tenant, account, n, round(total * 100)::BIGINT, notes";
  private static final String GROUPING =
      "SELECT tenant, account, count(*) AS n, sum(amount) AS total, count(note) AS notes FROM %s GROUP BY ALL";

  private final Bench bench;
  private final Database database;

  SecondShape(Bench bench) {
    this.bench = bench;
    database = bench.database();
  }

  List<Trial> wide() throws IOException {
    Path files =
        bench.files(
            "wide",
            "parquet",
            10,
            bench.scaled(3_000_000),
            (from, to, file) ->
                database.copy(
                    "wide_rows(%s, %s)".formatted(from, to),
                    file,
                    "(FORMAT parquet, COMPRESSION zstd)"));
    String input = Database.parquet(files);
    Trial.Body check = run -> database.requireDistinctRows(WIDE_COLUMNS, run.output(), input);
    return List.of(
        Trial.of(BenchmarkEngine.SEGUE, onSegue("wide", files, check)),
        onDuckDb("SELECT DISTINCT ON (tenant, serial) * FROM " + input, files, "zstd", check));
  }

  /** Five million rows fall into about three million groups, all of them open until the end. */
  List<Trial> groups() throws IOException {
    long rows = bench.scaled(5_000_000);
    long accounts = bench.scaled(550_000);
    Path files =
        bench.files(
            "payments",
            "json",
            10,
            rows,
            (from, to, file) ->
                database.copyLines(
                    "(SELECT payment_json(n, tenant, account, ts, amount, note) FROM payments(%s, %s, %s))"
                        .formatted(from, to, accounts),
                    file));
    String input =
        "read_json(%s, columns = {tenant: 'VARCHAR', account: 'BIGINT', ts: 'TIMESTAMP', amount: 'DOUBLE', note: 'VARCHAR'})"
            .formatted(Database.quote(files.resolve("*.json")));
    String expected =
        "(" + GROUPING.formatted("payments(0, %s, %s)".formatted(rows, accounts)) + ")";
    Trial.Body check = run -> database.requireDistinctRows(GROUP_COLUMNS, run.output(), expected);
    Trial.Body segue = onSegue("groups", files, check);
    return List.of(
        Trial.of(BenchmarkEngine.SEGUE, segue),
        // This shows what the hold's survey costs.
        Trial.segue(
            "`hold: false`",
            run -> segue.perform(run.replacing("seconds}", "seconds, hold: false}"))),
        onDuckDb(GROUPING.formatted(input), files, "snappy", check));
  }

  /** The statement with which DuckDB writes a query's rows as a run's output. */
  static String toParquet(Run run, String query, String compression) throws IOException {
    Path file = Files.createDirectories(run.folder().resolve("out")).resolve("rows.parquet");
    return "COPY (%s) TO %s (FORMAT parquet, COMPRESSION %s)"
        .formatted(query, Database.quote(file), compression);
  }

  private static Trial.Body onSegue(String job, Path files, Trial.Body check) {
    return run -> {
      run.withFiles(files).measure(job, "--finish");
      run.recordPeakKeys();
      check.perform(run);
    };
  }

  private static Trial onDuckDb(String query, Path files, String compression, Trial.Body check) {
    return Trial.of(
        BenchmarkEngine.DUCKDB,
        run -> {
          run.withFiles(files).measure(toParquet(run, query, compression));
          check.perform(run);
        });
  }
}
