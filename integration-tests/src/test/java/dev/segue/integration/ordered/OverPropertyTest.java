package dev.segue.integration.ordered;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares {@code over} with a model that looks at each whole frame. The frames are long enough to
 * be stored in parts.
 */
class OverPropertyTest {
  /** An aggregate, and its result over a frame's values. */
  private record Aggregate(
      String call, Function<List<@Nullable Integer>, @Nullable Object> model) {}

  private static final List<Aggregate> AGGREGATES =
      List.of(
          new Aggregate("count(*) %s", List::size),
          new Aggregate("sum(v) %s", frame -> present(frame).reduce(Integer::sum).orElse(null)),
          new Aggregate(
              "count(v) filter (where v > 100) %s",
              frame -> present(frame).filter(value -> value > 100).count()),
          new Aggregate("max(v) %s", frame -> present(frame).max(Integer::compare).orElse(null)),
          new Aggregate(
              "min(cast(v as string)) %s",
              frame -> present(frame).map(String::valueOf).min(String::compareTo).orElse(null)),
          new Aggregate("first_value(v) %s", frame -> frame.get(0)),
          new Aggregate(
              "last_value(v) ignore nulls %s",
              frame -> present(frame).reduce((earlier, later) -> later).orElse(null)),
          new Aggregate("count(distinct v) %s", frame -> present(frame).distinct().count()),
          new Aggregate("approx_count_distinct(v) %s", frame -> present(frame).distinct().count()),
          new Aggregate(
              "sum(distinct v) %s",
              frame -> present(frame).distinct().reduce(Integer::sum).orElse(null)),
          new Aggregate(
              "sort_array(collect_set(v %% 7) %s)",
              frame -> present(frame).map(value -> value % 7).distinct().sorted().toList()),
          new Aggregate(
              "max(distinct v) %s", frame -> present(frame).max(Integer::compare).orElse(null)),
          new Aggregate(
              "int(sum(distinct double(v)) %s)",
              frame -> present(frame).distinct().reduce(Integer::sum).orElse(null)),
          new Aggregate(
              "int(sum(distinct cast(v as decimal(30, 2))) %s)",
              frame -> present(frame).distinct().reduce(Integer::sum).orElse(null)),
          new Aggregate(
              "bit_xor(distinct v) %s",
              frame -> present(frame).distinct().reduce((a, b) -> a ^ b).orElse(null)),
          new Aggregate("mode(v) %s", frame -> mode(present(frame), Comparator.naturalOrder())),
          new Aggregate(
              "mode(distinct v) %s", frame -> present(frame).min(Integer::compare).orElse(null)),
          new Aggregate(
              "mode() within group (order by string(v) desc) %s",
              frame ->
                  mode(present(frame).map(Object::toString), Comparator.<String>reverseOrder())),
          new Aggregate(
              "int(2 * median(distinct v) %s)", frame -> twiceTheMedian(present(frame).distinct())),
          new Aggregate("approx_percentile(v, 0.5) %s", frame -> lowerMedian(present(frame))),
          new Aggregate(
              "approx_percentile(distinct v, 0.5) %s",
              frame -> lowerMedian(present(frame).distinct())),
          new Aggregate(
              "approx_percentile(v, 1) %s",
              frame -> present(frame).max(Integer::compare).orElse(null)),
          new Aggregate("collect_list(v) %s", frame -> present(frame).toList()));

  static LongStream seeds() {
    return LongStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFunctionGivesTheBatchAnswer(long seed) {
    try (Feed feed = new Feed(seed)) {
      boolean range = seed % 2 == 0;
      int extent = new int[] {0, 3, 40, 400, -1, 150}[(int) seed / 2];
      int lag = feed.random().nextInt(range ? 3 : 300);
      String start =
          extent < 0
              ? "unbounded"
              : range ? "interval " + extent + " seconds" : String.valueOf(extent);
      String window =
          "over (partition by k order by ts "
              + (range ? "range " : "rows ")
              + start
              + " preceding)";
      List<String> columns = new ArrayList<>(List.of("id"));
      AGGREGATES.forEach(aggregate -> columns.add(aggregate.call().formatted(window)));
      Stream.of(
              "row_number()",
              "rank()",
              "dense_rank()",
              "lag(v, " + lag + ", -id)",
              "lag(v) ignore nulls")
          .forEach(call -> columns.add(call + " over (partition by k order by ts)"));
      columns.add("lag(id) over (order by ts)");

      List<Feed.Event> events = feed.draw(1500, 2);
      List<Feed.Event> sorted =
          events.stream().sorted(Comparator.comparingLong(Feed.Event::time)).toList();
      try (Harness harness =
          feed.play(feed.stream(events).selectExpr(columns.toArray(String[]::new)))) {
        Feed.expectLines(
            harness.output(),
            IntStream.range(0, sorted.size())
                .mapToObj(index -> expected(sorted, index, range, extent, lag))
                .toList());
      }
    }
  }

  @Test
  void aQuietPartitionOfARangeFrameTakesNoRoom() {
    try (Feed feed = new Feed(1)) {
      String window = " over (partition by k order by ts range interval 5 minutes preceding)";
      Dataset<Row> query =
          feed.stream(feed.draw(2000, 4))
              .selectExpr("max(v)" + window, "count(distinct v)" + window);
      try (Harness harness = feed.play(query)) {
        assertThat(harness.output()).hasSize(2000);
        // The last row still waits.
        harness.expectStatus(status -> assertThat(status.stateRows()).isOne());
      }
    }
  }

  @Test
  void rowsThatWaitInGreatNumbersKeepTheirOrder() {
    try (Feed feed = new Feed(2)) {
      List<Feed.Event> events = feed.draw(150_000, 30_000);
      Dataset<Row> query = feed.stream(events).selectExpr("id", "row_number() over (order by ts)");
      List<Feed.Event> sorted =
          events.stream().sorted(Comparator.comparingLong(Feed.Event::time)).toList();
      try (Harness harness = feed.play(query)) {
        Feed.expectLines(
            harness.output(),
            IntStream.range(0, sorted.size())
                .mapToObj(index -> Feed.line(sorted.get(index).id(), index + 1))
                .toList());
      }
    }
  }

  private static String expected(
      List<Feed.Event> sorted, int index, boolean range, int extent, int lag) {
    Feed.Event row = sorted.get(index);
    List<Feed.Event> partition =
        sorted.stream().filter(other -> Objects.equals(other.key(), row.key())).toList();
    int place = partition.indexOf(row);
    List<Feed.Event> frame =
        range
            ? partition.stream()
                .filter(
                    other ->
                        other.time() <= row.time()
                            && (extent < 0 || other.time() >= row.time() - extent))
                .toList()
            : partition.subList(extent < 0 ? 0 : Math.max(0, place - extent), place + 1);
    List<@Nullable Object> values = new ArrayList<>(List.of(row.id()));
    AGGREGATES.forEach(aggregate -> values.add(aggregate.model().apply(valuesOf(frame))));
    List<Long> earlierTimes =
        partition.stream().map(Feed.Event::time).filter(time -> time < row.time()).toList();
    Collections.addAll(
        values, place + 1, earlierTimes.size() + 1, Set.copyOf(earlierTimes).size() + 1);
    values.add(place < lag ? Integer.valueOf(-row.id()) : partition.get(place - lag).value());
    values.add(
        present(valuesOf(partition.subList(0, place)))
            .reduce((earlier, later) -> later)
            .orElse(null));
    values.add(index == 0 ? null : sorted.get(index - 1).id());
    return Feed.line(values.toArray());
  }

  private static <T> @Nullable T mode(Stream<T> values, Comparator<T> order) {
    Map<T, Long> counts =
        values.collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    return counts.entrySet().stream()
        .min(
            Map.Entry.<T, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry::getKey, order))
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private static @Nullable Integer lowerMedian(Stream<Integer> values) {
    List<Integer> sorted = values.sorted().toList();
    return sorted.isEmpty() ? null : sorted.get((sorted.size() - 1) / 2);
  }

  private static @Nullable Integer twiceTheMedian(Stream<Integer> values) {
    List<Integer> sorted = values.sorted().toList();
    return sorted.isEmpty()
        ? null
        : sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2);
  }

  private static List<@Nullable Integer> valuesOf(List<Feed.Event> events) {
    List<@Nullable Integer> values = new ArrayList<>();
    events.forEach(event -> values.add(event.value()));
    return values;
  }

  private static Stream<Integer> present(List<@Nullable Integer> values) {
    return values.stream().flatMap(Stream::ofNullable);
  }
}
