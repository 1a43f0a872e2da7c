package dev.segue.benchmarks;

/** An engine that can run a workload. DuckDB keeps no checkpoint, so its time is a lower bound. */
enum BenchmarkEngine {
  SEGUE("Segue"),
  /** Another version of Segue, whose launcher {@code --baseline} names. */
  BASELINE("Segue, baseline"),
  FLINK("Flink"),
  SPARK("Spark"),
  STREAMS("Kafka Streams"),
  DUCKDB("DuckDB"),
  PSQL("psql");

  private final String title;

  BenchmarkEngine(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }
}
