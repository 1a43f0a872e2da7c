package dev.segue.benchmarks;

import java.io.IOException;
import java.util.List;

/** Counts and sums a topic by minute and country. Every engine closes all windows at the end. */
final class Windows {
  /** Sums are compared in cents, since their last bits depend on the order of addition. */
  private static final String COLUMNS = "window_ms, country, n, round(total * 100)::BIGINT";

  private final Bench bench;
  private final long rows;

  Windows(Bench bench) {
    this.bench = bench;
    rows = bench.scaled(5_000_000);
  }

  List<Trial> trials() throws IOException, InterruptedException {
    String topic = bench.topic("windows", EventSql.unique(rows));
    Trial.Body plain = run -> toParquet(run, topic, "w2");
    return List.of(
        Trial.of(BenchmarkEngine.SEGUE, plain),
        Trial.of(BenchmarkEngine.BASELINE, plain),
        Trial.segue("`raw` and `from_json`", run -> toParquet(run, topic, "w2-raw")),
        Trial.of(BenchmarkEngine.FLINK, plain),
        Trial.of(BenchmarkEngine.STREAMS, run -> toUpdates(run, topic)));
  }

  private void toParquet(Run run, String topic, String job)
      throws IOException, InterruptedException {
    run.withTopic(topic).measure(job, "--finish");
    check(run.output());
  }

  /** Kafka Streams writes each window many times. The version with the most rows is the last. */
  private void toUpdates(Run run, String topic) throws IOException, InterruptedException {
    String results = bench.topics().scratch();
    run.withTopic(topic).with("RESULTS", results).with("ROWS", rows).measure("w2");
    String updates =
        run.asTable(
            bench.topics().values(results),
            "window_ms: 'BIGINT', country: 'VARCHAR', n: 'BIGINT', total: 'DOUBLE'");
    check(
        "(SELECT window_ms, country, max(n) AS n, arg_max(total, n) AS total FROM %s GROUP BY ALL)"
            .formatted(updates));
  }

  private void check(String output) {
    bench
        .database()
        .requireDistinctRows(
            COLUMNS,
            output,
            """
        (SELECT epoch_us(ts) // 60000000 * 60000 AS window_ms, country, count(*) AS n, sum(amount) AS total
        FROM %s WHERE amount > 10 GROUP BY ALL)"""
                .formatted(EventSql.unique(rows)));
  }
}
