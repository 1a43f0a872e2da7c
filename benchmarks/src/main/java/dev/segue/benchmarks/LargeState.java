package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;

/** Jobs whose state outgrows a small heap, beside the same in a large one. */
final class LargeState {
  private static final double MOST_CPU_RATIO = 4;
  private static final double MOST_RESIDENT_MB = 1000;

  private final Bench bench;

  LargeState(Bench bench) {
    this.bench = bench;
  }

  /** After all the keys, every fiftieth comes again. */
  List<Trial> keys() {
    long keys = bench.scaled(20_000_000);
    return inBothHeaps(
        "deduplication",
        new Shape(
            "(SELECT identifier(n) AS id, n FROM (FROM range(%1$s) UNION ALL FROM range(0, %1$s, 50)) AS numbers(n))"
                .formatted(keys),
            "  - dropDuplicates: {keys: [id]}\n",
            "id, n",
            "FROM input"));
  }

  List<Trial> groupsAndPairs() {
    long rows = bench.scaled(8_000_000);
    String input =
        "(SELECT identifier(draw(n, 1, %s)) AS id, n, moment(n) AS ts FROM range(%s) AS numbers(n))"
            .formatted(rows * 5 / 8, rows);
    Shape groups =
        new Shape(
            input,
            """
          - watermark: {column: ts, delay: 1 minute}
          - aggregate: {groupBy: ["window(ts, '1 day')", id], compute: {total: sum(n)}}
          - select: [id, total]
        """,
            "id, total::BIGINT",
            "SELECT id, sum(n) AS total FROM input GROUP BY id");
    Shape pairs =
        new Shape(
            input,
            """
          - filter: n % 2 = 0
          - join: {with: {stream: odd}, keys: [id]}
          - select: [n, m]
        streams:
          odd:
            parquet: {path: "IN/rows.parquet"}
            steps: [{filter: n % 2 = 1}, {select: [id, n as m]}]
        """,
            "n, m",
            "SELECT a.n, b.n AS m FROM input a JOIN input b USING (id) WHERE a.n % 2 = 0 AND b.n % 2 = 1");
    return Stream.concat(
            inBothHeaps("aggregate", groups).stream(), inBothHeaps("join", pairs).stream())
        .toList();
  }

  private List<Trial> inBothHeaps(String name, Shape shape) {
    double[] onHeap = {Double.NaN};
    return List.of(
        Trial.segue(name + " in 4 GB", run -> onHeap[0] = shape.measure(run, bench.database())),
        Trial.segue(
            name + " in 256 MB",
            run -> {
              double ratio = shape.measure(run.heap("256m"), bench.database()) / onHeap[0];
              run.record("CPU to a large heap's", ratio);
              if (!(ratio <= MOST_CPU_RATIO)
                  || requireNonNull(run.figures().get("peak RSS, MB")) >= MOST_RESIDENT_MB) {
                throw new FailedRun("state on disk costs too much");
              }
            }));
  }
}
