package dev.segue.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The workloads that deduplicate files of events to Parquet. */
final class Backfill {
  private static final int FILES = 20;

  private final Bench bench;
  private final Database database;
  private final long historyRows;
  private final long liveFrom;
  private final long liveTo;

  Backfill(Bench bench) {
    this.bench = bench;
    database = bench.database();
    historyRows = bench.scaled(10_000_000);
    liveFrom = historyRows - bench.scaled(120_000);
    liveTo = liveFrom + bench.scaled(2_000_000);
  }

  List<Trial> thenLive() throws IOException, InterruptedException {
    Trial.Body plain = historyThenLive();
    return List.of(
        Trial.of(BenchmarkEngine.SEGUE, plain),
        Trial.of(BenchmarkEngine.BASELINE, plain),
        Trial.segue("1 GB heap", run -> plain.perform(run.heap("1g"))),
        Trial.segue("`afterHistory`", historyThenLive("--param", "start=afterHistory")),
        // A constant start reads what `earliest` does, and so shows what the search costs.
        Trial.segue(
            "no search", historyThenLive("--param", "start={\"" + liveTopic() + "\": {\"0\": 0}}")),
        Trial.segue("`hold: false`", historyThenLive("--param", "hold=false")),
        Trial.of(BenchmarkEngine.FLINK, plain),
        Trial.of(BenchmarkEngine.SPARK, plain));
  }

  List<Trial> fromTables() throws IOException, InterruptedException {
    List<Trial> trials = new ArrayList<>(List.of(Trial.segue("files", historyThenLive())));
    for (String format : List.of("iceberg", "delta")) {
      Trial.Body body = historyThenLive(table(format));
      trials.add(
          Trial.segue(
              format,
              run ->
                  body.perform(
                      run.replacing("  parquet: {path: \"", "  " + format + ": {path: \""))));
    }
    return trials;
  }

  List<Trial> onSpark() throws IOException, InterruptedException {
    Trial.Body standalone = historyThenLive("--master", LoopbackCluster.MASTER);
    return List.of(
        Trial.segue("`local[2]`", historyThenLive("--master", "local[2]")),
        Trial.segue(
            "two executors",
            run -> {
              try (LoopbackCluster cluster = new LoopbackCluster(bench, run.folder())) {
                standalone.perform(run);
              }
              // These figures would cover only the driver, and not the executors.
              run.figures().keySet().removeAll(List.of("CPU, s", "peak RSS, MB"));
            }),
        Trial.of(BenchmarkEngine.SPARK, historyThenLive()));
  }

  List<Trial> coldStart() throws IOException {
    Path small =
        bench.files(
            "small",
            "json",
            1,
            1000,
            (from, to, file) ->
                database.copyLines(EventSql.asJson(EventSql.withRepeats(from, to)), file));
    Trial.Body body =
        run -> {
          run.withFiles(small).measure("w4");
          check(run, EventSql.withRepeats(0, 1000));
        };
    return List.of(
        Trial.of(BenchmarkEngine.SEGUE, body),
        Trial.of(BenchmarkEngine.BASELINE, body),
        Trial.of(BenchmarkEngine.FLINK, body));
  }

  List<Trial> threads() throws IOException {
    Path history = history(1);
    return List.of(
        Trial.segue("two threads", run -> drain(run, history)),
        Trial.segue("one thread", run -> drain(run.threads(1), history)),
        Trial.of(
            BenchmarkEngine.DUCKDB,
            run -> {
              run.withFiles(history)
                  .measure(
                      SecondShape.toParquet(
                          run,
                          "SELECT DISTINCT ON (id) * FROM " + Database.parquet(history),
                          "snappy"));
              check(run, Database.parquet(history));
            }));
  }

  List<Trial> growth() throws IOException {
    Path history = history(1);
    Path tenfold = history(10);
    return List.of(
        Trial.segue("the history", run -> drain(run.heap("1g"), history)),
        Trial.segue("ten times the history", run -> drain(run.heap("1g"), tenfold)),
        Trial.segue("ten times, on one thread", run -> drain(run.heap("1g").threads(1), tenfold)));
  }

  /** The topic starts with the last two minutes of the history. */
  private String liveTopic() throws IOException, InterruptedException {
    return bench.topic("live", EventSql.withRepeats(liveFrom, liveTo));
  }

  private Trial.Body historyThenLive(String... flags) throws IOException, InterruptedException {
    return historyThenLive(history(1), flags);
  }

  private Trial.Body historyThenLive(Path history, String... flags)
      throws IOException, InterruptedException {
    String live = liveTopic();
    String empty = bench.topics().scratch();
    return run -> {
      run.withFiles(history).withTopic(live).with("EMPTY_TOPIC", empty).measure("w1", flags);
      check(run, EventSql.withRepeats(0, liveTo));
    };
  }

  private void drain(Run run, Path history) throws IOException, InterruptedException {
    run.withFiles(history).measure("history");
    check(run, Database.parquet(history));
  }

  private void check(Run run, String input) {
    if (run.engine() == BenchmarkEngine.SEGUE) {
      run.recordPeakKeys();
    }
    database.requireDistinctRows(EventSql.COLUMNS, run.output(), input);
  }

  /** The history as Segue writes it to a table, made at first use. */
  private Path table(String format) throws IOException, InterruptedException {
    Path history = history(1);
    Path kept = history.resolveSibling("history-" + format);
    if (Files.notExists(kept)) {
      Path partial = Folders.fresh(kept.resolveSibling(kept.getFileName() + ".partial"));
      try (Run run = new Run(bench, BenchmarkEngine.SEGUE, format + " table")) {
        run.withFiles(history)
            .with("TABLE", partial)
            .replacing("to: {parquet", "to: {" + format)
            .time("fill-table");
      }
      Files.move(partial, kept);
    }
    return kept;
  }

  private Path history(int times) throws IOException {
    return bench.files(
        "history-" + times,
        "parquet",
        FILES * times,
        historyRows * times,
        (from, to, file) -> database.copy(EventSql.withRepeats(from, to), file));
  }
}
