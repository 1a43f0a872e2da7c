package dev.segue.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs jobs on inputs too large for a test. Each input is generated in its run's folder, and
 * deleted with it.
 */
final class ScaleChecks {
  private static final String HEAP = "512m";
  private static final int ROWS_PER_SMALL_FILE = 10;
  private static final int MOST_JOINED_ROWS = 600_000;

  private final Bench bench;
  private final Database database;

  ScaleChecks(Bench bench) {
    this.bench = bench;
    database = bench.database();
  }

  List<Trial> largeJson() {
    String events = EventSql.unique(bench.scaled(35_000_000));
    return largeFile("json", events, file -> database.copyLines(EventSql.asJson(events), file));
  }

  List<Trial> largeCsv() {
    String events = EventSql.unique(bench.scaled(57_000_000));
    return largeFile(
        "csv",
        events,
        file -> database.copy("(SELECT * REPLACE (iso(ts) AS ts) FROM " + events + ")", file));
  }

  /** After all the keys, every fiftieth comes again, so the oldest must be found on disk. */
  List<Trial> manyKeys() {
    long keys = bench.scaled(50_000_000);
    return List.of(
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> {
              Path input = inputOf(run);
              String table = "(SELECT identifier(n) AS id, n FROM range(0, %s, %s) AS numbers(n))";
              database.copy(table.formatted(keys, 1), input.resolve("1.parquet"));
              database.copy(table.formatted(keys, 50), input.resolve("2.parquet"));
              run.heap(HEAP).measure("keys", "--state", "rocksdb");
              run.recordPeakKeys();
              database.requireDistinctRows("id, n", run.output(), Database.parquet(input));
            }));
  }

  /** Compares the second fifth of the batches, by when the code is compiled, with the last. */
  List<Trial> manyFiles() {
    long files = Math.max(1000, bench.scaled(100_000));
    String events = EventSql.withRepeats(0, files * ROWS_PER_SMALL_FILE);
    return List.of(
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> {
              writeSmallFiles(events, inputOf(run));
              run.heap(HEAP).measure("files");
              double[] millis = run.fromProgress("json ->> 'batchDuration'");
              int fifth = millis.length / 5;
              double early = ResultTable.median(Arrays.stream(millis, fifth, 2 * fifth));
              double late =
                  ResultTable.median(Arrays.stream(millis, millis.length - fifth, millis.length));
              run.record("files", (double) files);
              run.record("batches", millis.length);
              run.record("early batch, ms", early);
              run.record("late batch, ms", late);
              database.requireDistinctRows(EventSql.COLUMNS, run.output(), events);
              if (!(late <= 1.25 * early + 2)) {
                throw new FailedRun("the cost of a batch grows");
              }
            }));
  }

  /** Each side is one Parquet file, whose row groups of orders each span two weeks. */
  List<Trial> alignedJoin() {
    long orders = bench.scaled(800_000);
    return List.of(
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> {
              Path input = inputOf(run);
              database.copy(
                  visits("click", "clicked", 10 * orders), input.resolve("clicks.parquet"));
              database.copy(visits("purchase", "ordered", orders), input.resolve("orders.parquet"));
              run.measure("join", "--finish");
              run.recordPeakKeys();
              database.requireDistinctRows(
                  "visitor, click, clicked::TIMESTAMP, purchase, ordered::TIMESTAMP",
                  run.output(),
                  """
       (SELECT c.*, purchase, ordered FROM %s c LEFT JOIN %s o
        ON c.visitor = o.visitor AND ordered BETWEEN clicked AND clicked + INTERVAL 10 MINUTE)
       """
                      .formatted(
                          Database.quote(input.resolve("clicks.parquet")),
                          Database.quote(input.resolve("orders.parquet"))));
              if (run.figures().getOrDefault("peak keys", 0.0) >= MOST_JOINED_ROWS) {
                throw new FailedRun("the state reached " + MOST_JOINED_ROWS + " rows");
              }
            }));
  }

  /** Events evenly over 90 days. Each hour has two hundred visitors of its own. */
  private static String visits(String id, String time, long count) {
    return """
     (SELECT second // 3600 * 200 + (hash(n, '%1$s') %% 200)::BIGINT AS visitor, n AS %1$s,
        TIMESTAMP '2025-01-01' + to_seconds(second) AS %2$s
      FROM (SELECT n, n * 90 * 86400 // %3$s AS second FROM range(%3$s) AS numbers(n)))
     """
        .formatted(id, time, count);
  }

  /** Each step uses the last one's column three times, so substituting them would never end. */
  List<Trial> longChain() {
    return List.of(
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> {
              Files.writeString(inputOf(run).resolve("row.json"), "{\"c0\": -7}\n");
              double[] seconds = new double[2];
              for (int index = 0; index < seconds.length; index++) {
                int steps = index == 0 ? 10 : 1000;
                Folders.delete(run.folder().resolve("checkpoint"));
                Folders.delete(run.folder().resolve("out"));
                seconds[index] = run.endingWith(chainOf(steps)).time("chain");
                run.record(steps + " steps, s", seconds[index]);
                database.requireDistinctRows(
                    "c" + steps, run.output(), "(SELECT 7::BIGINT AS c" + steps + ")");
              }
              if (seconds[1] > seconds[0] + 2) {
                throw new FailedRun("a long chain plans slowly");
              }
            }));
  }

  private static String chainOf(int steps) {
    return IntStream.range(0, steps)
        .mapToObj(
            step ->
                "  - withColumn: {c%2$d: 'if(c%1$d > 0, c%1$d, -c%1$d)'}\n"
                    .formatted(step, step + 1))
        .collect(Collectors.joining());
  }

  static Path inputOf(Run run) throws IOException {
    Path input = Files.createDirectory(run.folder().resolve("in"));
    run.withFiles(input);
    return input;
  }

  private List<Trial> largeFile(String format, String events, Consumer<Path> write) {
    return List.of(
        Trial.of(
            BenchmarkEngine.SEGUE,
            run -> {
              Path file = inputOf(run).resolve("events." + format);
              write.accept(file);
              run.record("input, GB", (double) Files.size(file) / 1e9);
              run.heap(HEAP).measure(format);
              database.requireDistinctRows(EventSql.COLUMNS, run.output(), events);
            }));
  }

  private void writeSmallFiles(String events, Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    database.forEach("FROM " + EventSql.asJson(events), row -> lines.add(row.getString(1)));
    for (int first = 0; first < lines.size(); first += ROWS_PER_SMALL_FILE) {
      Files.write(
          folder.resolve("part-" + first + ".json"),
          lines.subList(first, first + ROWS_PER_SMALL_FILE));
    }
  }
}
