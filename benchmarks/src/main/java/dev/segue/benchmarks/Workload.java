package dev.segue.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The benchmarks that can be run. Each prints one table of results. */
enum Workload {
  W1("Parquet history, then Kafka, deduplicated"),
  W2("Kafka JSON to windows"),
  W3("latency at 1,000 events a second, exactly once"),
  W4("cold start"),
  NEXMARK("the queries of an auction site"),
  THREADS("W1's history on two threads and on one"),
  GROWTH("W1's history and ten times as much, in a 1 GB heap"),
  CLUSTER("W1 with its tasks on Spark"),
  TABLES("W1 with its history in files, in an Iceberg table and in a Delta table"),
  WIDE("wide zstd rows, deduplicated by two columns"),
  GROUPS("JSON with keys in varying order, into millions of groups"),
  SNAPSHOT("a PostgreSQL table to a file"),
  APPEND("a file into a PostgreSQL table"),
  UPSERT("a file into an empty PostgreSQL table, by its primary key"),
  JSON5GB("one large JSON file to Parquet in a 512 MB heap"),
  CSV5GB("one large CSV file to Parquet in a 512 MB heap"),
  ROCKSDB("keys deduplicated on disk in a 512 MB heap"),
  KEYS("20 million keys deduplicated in a 256 MB heap"),
  STATE("an aggregate and a join whose state outgrows a 256 MB heap"),
  EXPLODE("long arrays exploded, beside short ones"),
  ROWGROUP("one Parquet row group, beside ordinary ones"),
  SLIDING("a one-day window that slides by the minute, beside a one-minute window"),
  SESSION("count(distinct) in one long session, beside many short ones"),
  HOTLIST("collect_list on one key, beside many keys"),
  REPEAT("a join that repeats a 1 MB value, beside one that repeats a short one"),
  FILES("the cost of a batch over many small files"),
  JOIN("a left join of dense clicks with sparse orders"),
  CHAIN("a job of a thousand steps"),
  SOAK("what a run holds after many batches");

  private final String title;

  Workload(String title) {
    this.title = title;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String title() {
    return title;
  }

  /** A scale check passes or fails. It runs once, and only when it is named. */
  boolean isScaleCheck() {
    return compareTo(JSON5GB) >= 0;
  }

  String toMarkdown(ResultTable results) {
    return this == NEXMARK ? new QueryTable(results).toMarkdown() : results.toMarkdown();
  }

  /** Makes the data that is missing, and lists the trials. Ratios are to the first. */
  List<Trial> prepare(Bench bench) throws IOException, InterruptedException {
    return switch (this) {
      case W1 -> new Backfill(bench).thenLive();
      case W2 -> new Windows(bench).trials();
      case W3 -> new Latency(bench).trials();
      case W4 -> new Backfill(bench).coldStart();
      case NEXMARK -> new Nexmark(bench).trials();
      case THREADS -> new Backfill(bench).threads();
      case GROWTH -> new Backfill(bench).growth();
      case CLUSTER -> new Backfill(bench).onSpark();
      case TABLES -> new Backfill(bench).fromTables();
      case WIDE -> new SecondShape(bench).wide();
      case GROUPS -> new SecondShape(bench).groups();
      case SNAPSHOT -> new PostgresCopy(bench).snapshot();
      case APPEND -> new PostgresCopy(bench).load(false);
      case UPSERT -> new PostgresCopy(bench).load(true);
      case JSON5GB -> new ScaleChecks(bench).largeJson();
      case CSV5GB -> new ScaleChecks(bench).largeCsv();
      case ROCKSDB -> new ScaleChecks(bench).manyKeys();
      case KEYS -> new LargeState(bench).keys();
      case STATE -> new LargeState(bench).groupsAndPairs();
      case EXPLODE -> new Cliffs(bench).explode();
      case ROWGROUP -> new Cliffs(bench).rowGroup();
      case SLIDING -> new Cliffs(bench).sliding();
      case SESSION -> new Cliffs(bench).session();
      case HOTLIST -> new Cliffs(bench).hotList();
      case REPEAT -> new Cliffs(bench).repeat();
      case FILES -> new ScaleChecks(bench).manyFiles();
      case JOIN -> new ScaleChecks(bench).alignedJoin();
      case CHAIN -> new ScaleChecks(bench).longChain();
      case SOAK -> new Soak(bench).trials();
    };
  }
}
