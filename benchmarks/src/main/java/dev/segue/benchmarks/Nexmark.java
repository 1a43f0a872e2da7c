package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Nexmark's queries over an auction site's events. DuckDB's batch answer judges each output. */
final class Nexmark {
  private static final List<String> STREAMS = List.of("person", "auction", "bid");
  private static final String CAPTIONS = "captions";
  private static final Set<String> ALSO_ON_SPARK = Set.of("q4", "q20");
  private static final int FILES = 20;

  /** Lets DuckDB share the queries' text, for the two patterns that they use. */
  private static final String DATE_FORMAT =
      """
      CREATE OR REPLACE MACRO date_format(ts, pattern) AS
        strftime(ts, CASE pattern WHEN 'yyyy-MM-dd' THEN '%Y-%m-%d' WHEN 'HH:mm' THEN '%H:%M' END);
      """;

  private final Bench bench;
  private final Database database;
  private final Path data;

  /** The statements that let DuckDB run the queries. */
  private final String definitions;

  Nexmark(Bench bench) throws IOException {
    this.bench = bench;
    database = bench.database();
    database.execute(Database.script("nexmark-events.sql"));
    StringBuilder views = new StringBuilder(DATE_FORMAT);
    for (String stream : STREAMS) {
      Path files =
          bench.files(
              "nexmark/" + stream,
              "parquet",
              FILES,
              bench.scaled(5_000_000),
              (from, to, file) ->
                  database.copy("%s_rows(%s, %s)".formatted(stream, from, to), file));
      views.append(view(stream, Database.parquet(files)));
    }
    Path captions =
        bench.files(
            "nexmark/" + CAPTIONS,
            "csv",
            1,
            10_000,
            (from, to, file) ->
                database.copy(
                    "(SELECT code, 'lot ' || code AS caption FROM range(%s, %s) AS codes(code))"
                        .formatted(from, to),
                    file));
    data = requireNonNull(captions.getParent());
    definitions = views + view(CAPTIONS, Database.quote(captions.resolve("*.csv")));
    database.execute(definitions);
  }

  List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (NexmarkQuery query : bench.options().queries()) {
      List<Trial> engines =
          new ArrayList<>(
              List.of(
                  Trial.of(BenchmarkEngine.SEGUE, run -> onSegue(run, query, "--finish")),
                  Trial.of(BenchmarkEngine.FLINK, run -> onFlink(run, query)),
                  Trial.of(BenchmarkEngine.DUCKDB, run -> onDuckDb(run, query))));
      if (ALSO_ON_SPARK.contains(query.name())) {
        engines.add(
            Trial.segue(
                "`local[2]`", run -> onSegue(run, query, "--finish", "--master", "local[2]")));
      }
      engines.forEach(trial -> trials.add(QueryTable.inRow(query.name(), trial)));
    }
    return trials;
  }

  private void onSegue(Run run, NexmarkQuery query, String... flags)
      throws IOException, InterruptedException {
    run.withFiles(data).endingWith(jobLines(query)).measure("nexmark", flags);
    check(query, finalTable(run, query));
  }

  private void onFlink(Run run, NexmarkQuery query) throws IOException, InterruptedException {
    run.withFiles(data)
        .with("QUERY", query.sqlFor(BenchmarkEngine.FLINK))
        .with("KEY", String.join(",", query.key()))
        .measure("nexmark");
    check(query, finalTable(run, query));
  }

  private void onDuckDb(Run run, NexmarkQuery query) throws IOException, InterruptedException {
    run.withFiles(data)
        .measure(
            definitions
                + SecondShape.toParquet(run, query.sqlFor(BenchmarkEngine.DUCKDB), "snappy"));
    check(query, run.output());
  }

  private void check(NexmarkQuery query, String output) {
    database.requireAnswer(output, query.sqlFor(BenchmarkEngine.DUCKDB));
  }

  private static String view(String name, String table) {
    return "CREATE OR REPLACE VIEW %s AS FROM %s;".formatted(name, table);
  }

  /** Every stream has the watermark that it has on Flink, whether or not the query needs one. */
  private static String jobLines(NexmarkQuery query) {
    StringBuilder lines = new StringBuilder("streams:\n");
    STREAMS.stream()
        .filter(query::reads)
        .forEach(
            stream ->
                lines.append(
                    """
        %1$s:
          parquet: {path: "${env:BENCHMARK_FILES}/%1$s"}
          steps: [watermark: {column: ts, delay: 4 seconds}]
        """
                        .formatted(stream)
                        .indent(2)));
    if (query.reads(CAPTIONS)) {
      lines.append(
          """
          tables:
            captions: {csv: {path: "${env:BENCHMARK_FILES}/captions", schema: "code bigint, caption string"}}
          """);
    }
    lines.append("from:\n  sql: |\n").append(query.sql().indent(4));
    if (!query.key().isEmpty()) {
      lines.append("steps: [changelog: {column: op}]\noutputMode: update\n");
    }
    return lines.toString();
  }

  /**
   * The rows that stand once a run's changes are applied. Flink does not pad the numbers in its
   * files' names, so a longer name is a later one.
   */
  private static String finalTable(Run run, NexmarkQuery query) {
    return query.key().isEmpty()
        ? run.output()
        : """
        (FROM %s QUALIFY op = 'put' AND 1 = row_number() OVER (
          PARTITION BY %s ORDER BY length(filename) DESC, filename DESC, file_row_number DESC))"""
            .formatted(run.output(), String.join(", ", query.key()));
  }
}
