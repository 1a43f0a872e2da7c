package dev.segue.operators.aggregate;

import static dev.segue.operators.StepHarness.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.operators.StepHarness;
import dev.segue.spi.sink.OutputMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sliding windows by slices give what they give when each row is added to each of its windows. */
class SlidingWindowTest {
  private static final String COLUMNS = "ts timestamp, k string, v int";
  private static final List<String> CALLS =
      List.of(
          "count(*)",
          "sum(v)",
          "min(v)",
          "count(distinct v)",
          "count(distinct v % 3) filter (where v > 2)",
          "first(v)",
          "last(v, true)",
          "min_by(v, v % 2)",
          "max_by(v, v % 2)",
          "sum(distinct v)",
          "median(v)",
          "approx_count_distinct(v)",
          "size(collect_set(repeat(v || k, 900)))");

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("segue.seeds", 40));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void slicesAgreeWithWholeWindowsThroughLateRowsGapsAndChanges(long seed) {
    Random random = new Random(seed);
    int slide = 1 + random.nextInt(4);
    int size = slide + 1 + random.nextInt(random.nextBoolean() ? 5 : 40);
    String window = "window(ts, '%ds', '%ds', '%ds')".formatted(size, slide, random.nextInt(slide));
    OutputMode mode =
        List.of(OutputMode.APPEND, OutputMode.APPEND, OutputMode.UPDATE, OutputMode.COMPLETE)
            .get(random.nextInt(4));
    List<String> calls = someCalls(random);
    StepHarness sliced = start(job(window, calls), mode);
    // State that began with a list has whole windows, and keeps them.
    StepHarness whole =
        start(job(window, List.of("collect_list(v)")), mode).batch().change(job(window, calls));
    assertThat(sliced.plan().state().tables()).hasSize(2);
    assertThat(whole.plan().state().tables()).hasSize(1);

    long watermark = -60;
    for (int batch = 0; batch < 25; batch++) {
      if (random.nextInt(12) == 0) {
        String changed = job(window, someCalls(random));
        sliced.change(changed);
        whole.change(changed);
      }
      String[] rows = someRows(random, watermark, size);
      watermark +=
          batch == 24 ? 1000 : random.nextInt(random.nextInt(6) == 0 ? 2 * size : 2 * slide);
      sliced.watermark(watermark).batch(rows);
      whole.watermark(watermark).batch(rows);
      assertThat(sliced.output())
          .as("batch %d", batch)
          .containsExactlyInAnyOrderElementsOf(whole.output());
      assertThat(sliced.rejects()).isEqualTo(whole.rejects());
    }
    if (mode != OutputMode.COMPLETE) {
      sliced.expectEntries(0);
    }
  }

  @Test
  void aRowTakesOneEntryHoweverManyWindowsItIsIn() {
    start(job("window(ts, '1 day', '1 minute')", List.of("count(*)")), OutputMode.APPEND)
        .batch("0, 'a', 1", "1, 'a', 1", "60, 'a', 1")
        .expectEntries(2)
        .watermark(120)
        .batch()
        .expect("(-86340 60) a 2", "(-86280 120) a 3");
  }

  @Test
  void theOutputModeMayChangeWhileWindowsAreOpen() {
    start(
            job("window(ts, '30s', '10s')", List.of("count(*)", "count(distinct v)")),
            OutputMode.APPEND)
        .watermark(10)
        .batch("5, 'a', 1", "15, 'a', 1")
        .expect("(-20 10) a 1 1")
        .mode(OutputMode.UPDATE)
        .batch("25, 'a', 2")
        .expect("(-10 20) a 2 1", "(0 30) a 3 2", "(10 40) a 2 2", "(20 50) a 1 1")
        .mode(OutputMode.APPEND)
        .watermark(60)
        .batch("35, 'a', 2")
        .expect(
            "(-10 20) a 2 1", "(0 30) a 3 2", "(10 40) a 3 2", "(20 50) a 2 1", "(30 60) a 1 1");
  }

  private static List<String> someCalls(Random random) {
    List<String> calls = new ArrayList<>(CALLS);
    Collections.shuffle(calls, random);
    return calls.subList(0, 1 + random.nextInt(5));
  }

  private static String[] someRows(Random random, long watermark, int size) {
    return Stream.generate(
            () ->
                "%d, '%s', %s"
                    .formatted(
                        watermark
                            + (random.nextInt(4) == 0
                                ? random.nextInt(6 * size) - 2 * size
                                : random.nextInt(5)),
                        random.nextInt(4) == 0 ? "rare" : "usual",
                        random.nextInt(8) == 0 ? "null" : random.nextInt(12)))
        .limit(random.nextInt(8))
        .toArray(String[]::new);
  }

  private static StepHarness start(String job, OutputMode mode) {
    return step(new AggregateStep(), COLUMNS, job).eventTime("ts", Duration.ZERO).mode(mode);
  }

  private static String job(String window, List<String> calls) {
    return IntStream.range(0, calls.size())
        .mapToObj(column -> "c" + column + ": \"" + calls.get(column) + "\"")
        .collect(Collectors.joining(", ", "{groupBy: [\"" + window + "\", k], compute: {", "}}"));
  }
}
