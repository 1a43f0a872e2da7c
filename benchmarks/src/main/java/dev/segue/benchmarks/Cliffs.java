package dev.segue.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Shapes of data that could cost far more than they should, each beside its plain twin, at two
 * sizes.
 */
final class Cliffs {
  private static final long USUAL_ROWS = 1_000_000;
  private static final int GROWTH = 10;
  private static final double MOST_CPU_RATIO = 3;
  private static final long ROWS_A_PLAIN_KEY = 1000;

  private final Bench bench;

  /** Makes a shape of so many rows or values. */
  @FunctionalInterface
  private interface Twins {
    Shape of(long size, boolean isHard);
  }

  Cliffs(Bench bench) {
    this.bench = bench;
  }

  List<Trial> explode() {
    return compare(
        (size, isHard) -> {
          long length = isHard ? size / 10 : 10;
          return new Shape(
              "(SELECT repeat(identifier(n), %s) AS note, range(n * %2$s, (n + 1) * %2$s) AS items FROM range(%3$s) AS numbers(n))"
                  .formatted(isHard ? 625 : 1, length, size / length),
              """
            - select: [note, explode(items) as item]
            - filter: item % 100 = 0
            - select: ["left(note, 16) as note", item]
          """,
              "note, item",
              "FROM (SELECT left(note, 16) AS note, unnest(items) AS item FROM input) WHERE item % 100 = 0");
        });
  }

  List<Trial> rowGroup() {
    return compare(
        (size, isHard) ->
            new Shape(
                EventSql.unique(size),
                isHard ? "(ROW_GROUP_SIZE " + size + ")" : "",
                "  - filter: user_id % 10 = 0\n",
                EventSql.COLUMNS,
                "FROM input WHERE user_id % 10 = 0"));
  }

  /** The rows come 16 a second, so that a day's window has far fewer results than rows. */
  List<Trial> sliding() {
    return compare(
        (size, isHard) ->
            new Shape(
                "(SELECT moment(60 * n) AS ts, draw(n, 2, 20) AS key FROM range(%s) AS numbers(n))"
                    .formatted(size),
                """
          - watermark: {column: ts, delay: 10 seconds}
          - aggregate: {groupBy: ["window(ts, '%s', '1 minute')", key], compute: {n: count(*)}}
          - select: [window.start as start, key, n]
        """
                    .formatted(isHard ? "1 day" : "1 minute"),
                "epoch_us(start), key, n::BIGINT",
                """
        SELECT make_timestamptz((slice - back) * 60000000) AS start, key, sum(n) AS n
        FROM (SELECT epoch_us(ts) // 60000000 AS slice, key, count(*) AS n FROM input GROUP BY ALL), range(%s) AS offsets(back)
        GROUP BY ALL"""
                    .formatted(isHard ? 1440 : 1)));
  }

  List<Trial> session() {
    return compare(
        (size, isHard) ->
            byKey(
                size,
                isHard,
                "session_window(ts, '1 minute')",
                "count(distinct item)",
                "count(DISTINCT item)"));
  }

  List<Trial> hotList() {
    return compare(
        (size, isHard) ->
            byKey(size, isHard, "window(ts, '1 day')", "size(collect_list(item))", "count(item)"));
  }

  List<Trial> repeat() {
    return compare(
        (size, isHard) -> {
          int bytes = isHard ? 1_000_000 : 1000;
          return new Shape(
              "(SELECT n, 0 AS key FROM range(%s) AS numbers(n))".formatted(size * 500 / bytes),
              """
            - join:
                with:
                  parquet: {path: "IN/rows.parquet"}
                  steps: [{filter: n = 0}, {select: [key, "repeat('x', %s) as text"]}]
                keys: [key]
            - withColumn: {copy: "concat(text, n)"}
            - select: [n, octet_length(copy) as bytes]
          """
                  .formatted(bytes),
              "n, bytes::BIGINT",
              "SELECT n, %s + length(n::VARCHAR) AS bytes FROM input".formatted(bytes));
        });
  }

  private static Shape byKey(
      long size, boolean isHard, String window, String aggregate, String inDuckDb) {
    return new Shape(
        "(SELECT moment(n) AS ts, n // %s AS key, draw(n, 2, %2$s) AS item FROM range(%2$s) AS numbers(n))"
            .formatted(isHard ? size : ROWS_A_PLAIN_KEY, size),
        """
          - watermark: {column: ts, delay: 10 seconds}
          - aggregate: {groupBy: ["%s", key], compute: {n: "%s"}}
          - select: [key, n]
        """
            .formatted(window, aggregate),
        "key, n::BIGINT",
        "SELECT key, %s AS n FROM input GROUP BY key".formatted(inDuckDb));
  }

  private List<Trial> compare(Twins twins) {
    List<Trial> trials = new ArrayList<>();
    Map<String, Double> seconds = new HashMap<>();
    for (int times : List.of(1, GROWTH)) {
      long size = times * bench.scaled(USUAL_ROWS);
      String suffix = times == 1 ? "" : ", ten times the size";
      trials.add(
          Trial.segue(
              "plain" + suffix,
              run ->
                  seconds.put(
                      "plain", twins.of(size, false).measure(run.heap("1g"), bench.database()))));
      trials.add(
          Trial.segue(
              "hard" + suffix,
              run -> {
                double hard = twins.of(size, true).measure(run.heap("1g"), bench.database());
                double ratio = hard / seconds.getOrDefault("plain", Double.NaN);
                run.record("CPU to the twin's", ratio);
                if (!(ratio <= MOST_CPU_RATIO)
                    || hard > GROWTH * seconds.computeIfAbsent("hard", unused -> hard)) {
                  throw new FailedRun("the hard shape costs too much");
                }
              }));
    }
    return trials;
  }
}
