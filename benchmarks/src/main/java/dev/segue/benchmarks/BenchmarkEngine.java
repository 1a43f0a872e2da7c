package dev.segue.benchmarks;

/** What can run a workload. DuckDB keeps no checkpoint: it shows the floor. */
enum BenchmarkEngine {
  SEGUE("Segue"),
  FLINK("Flink"),
  SPARK("Spark"),
  STREAMS("Kafka Streams"),
  DUCKDB("DuckDB");

  private final String title;

  BenchmarkEngine(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }
}
