package dev.segue.integration.simulation;

import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.OutputMode;
import dev.segue.api.RelationalGroupedDataset;
import dev.segue.api.Watermark;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A random stateful plan: a filter, a watermark, perhaps a deduplication, and perhaps one or two
 * aggregates. Each row of its output is a {@code key} and a {@code line} of text. Lengths of time
 * are in seconds.
 *
 * @param size a window's size, or a session's gap
 * @param rollUp the size of the windows that a second aggregate rolls the first one's into, or 0
 */
record Plan(
    int delay,
    Deduplication deduplication,
    Grouping grouping,
    int size,
    int slide,
    int offset,
    int rollUp,
    OutputMode mode) {
  /** The filter drops rows with a lower value. */
  static final int LEAST_VALUE = 10;

  enum Deduplication {
    NONE,
    BY_ID,
    BY_ID_AND_TIME,
    WITHIN_WATERMARK
  }

  enum Grouping {
    NONE,
    KEY,
    TIME,
    WINDOW,
    SESSION
  }

  static Plan random(Random random) {
    Grouping grouping = Choices.oneOf(random, Grouping.values());
    Deduplication deduplication =
        grouping != Grouping.NONE && random.nextBoolean()
            ? Deduplication.NONE
            : Choices.oneOf(random, Deduplication.values());
    OutputMode mode =
        switch (grouping) {
          case NONE -> OutputMode.APPEND;
          case KEY -> Choices.oneOf(random, OutputMode.UPDATE, OutputMode.COMPLETE);
          case SESSION ->
              Choices.oneOf(random, OutputMode.APPEND, OutputMode.APPEND, OutputMode.COMPLETE);
          case TIME, WINDOW ->
              Choices.oneOf(
                  random,
                  OutputMode.APPEND,
                  OutputMode.APPEND,
                  OutputMode.UPDATE,
                  OutputMode.COMPLETE);
        };
    int size = 2 + random.nextInt(grouping == Grouping.SESSION ? 6 : 20);
    int slide = random.nextBoolean() ? size : 1 + random.nextInt(size);
    boolean canRollUp =
        mode == OutputMode.APPEND && (grouping == Grouping.WINDOW || grouping == Grouping.SESSION);
    int rollUp = canRollUp && random.nextBoolean() ? 10 + random.nextInt(30) : 0;
    return new Plan(
        random.nextInt(15),
        deduplication,
        grouping,
        size,
        slide,
        random.nextInt(slide),
        rollUp,
        mode);
  }

  Dataset applyTo(Dataset input) {
    Dataset timed =
        input
            .filter("value >= " + LEAST_VALUE)
            .withWatermark("ts", Watermark.delay(Duration.ofSeconds(delay)).hold(false));
    Dataset unique =
        switch (deduplication) {
          case NONE -> timed;
          case BY_ID -> timed.dropDuplicates("id");
          case BY_ID_AND_TIME -> timed.dropDuplicates("id", "ts");
          case WITHIN_WATERMARK -> timed.dropDuplicatesWithinWatermark("id");
        };
    return switch (grouping) {
      case NONE -> lines(unique, "id, cast(ts as bigint), value");
      case KEY -> lines(aggregate(unique, "key"), "n, total, ids, chosen");
      case TIME ->
          lines(aggregate(unique, "key", "ts"), "cast(ts as bigint), n, total, ids, chosen");
      case WINDOW ->
          windowed(
              aggregate(
                  unique,
                  "key",
                  "window(ts, '" + size + "s', '" + slide + "s', '" + offset + "s') as span"));
      case SESSION ->
          windowed(aggregate(unique, "session_window(ts, '" + size + "s') as span", "key"));
    };
  }

  private Dataset aggregate(Dataset rows, String... keys) {
    String chosen = grouping == Grouping.SESSION ? "min(id)" : "first(id)";
    return group(rows, keys)
        .agg(
            Functions.expr("count(*) as n"),
            Functions.expr("sum(value) as total"),
            Functions.expr("count(distinct id) as ids"),
            Functions.expr(chosen + " as chosen"));
  }

  private Dataset windowed(Dataset groups) {
    String span = "cast(span.start as bigint), cast(span.end as bigint), n, total";
    if (rollUp == 0) {
      return lines(groups, span + ", ids, chosen");
    }
    return lines(
        group(groups, "key", "window(span, '" + rollUp + "s') as span")
            .agg(Functions.expr("sum(n) as n"), Functions.expr("sum(total) as total")),
        span);
  }

  private static RelationalGroupedDataset group(Dataset rows, String... keys) {
    return rows.groupBy(Stream.of(keys).map(Functions::expr).toArray(Column[]::new));
  }

  private static Dataset lines(Dataset rows, String columns) {
    return rows.selectExpr("key", "concat_ws(' ', key, " + columns + ") as line");
  }
}
