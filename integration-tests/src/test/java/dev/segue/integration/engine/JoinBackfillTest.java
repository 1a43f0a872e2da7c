package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random joins over files in any order must give the batch query's answer. {@code -Dsegue.joins=N}
 * runs more, and {@code -Dsegue.seed=N} starts at another.
 */
class JoinBackfillTest {
  private static final long FIRST_SEED = Long.getLong("segue.seed", 0);
  private static final long JOINS = Long.getLong("segue.joins", 24);
  private static final List<String> KINDS =
      List.of("inner", "left", "right", "full", "semi", "anti");
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  @TempDir Path folder;

  /** A row, whose time and length are in milliseconds. */
  private record Event(int id, @Nullable Integer key, long time, int length) {
    String json(String side) {
      return "{'%1$sid': %2$s, 'key': %3$s, '%1$sts': '%4$s', '%1$sends': '%5$s'}"
          .formatted(side, id, key, START.plusMillis(time), START.plusMillis(time + length));
    }
  }

  /** A condition in SQL and in Java. */
  private record Condition(String sql, BiPredicate<Event, Event> holds) {}

  private static final List<Condition> CONDITIONS =
      List.of(
          new Condition(
              "rts between lts - interval 3 milliseconds and lts + interval 9 milliseconds",
              (l, r) -> r.time() >= l.time() - 3 && r.time() <= l.time() + 9),
          new Condition(
              "rts > lts + interval 2 milliseconds and rts < lts + interval 40 milliseconds and (lid + rid) % 3 > 0",
              (l, r) ->
                  r.time() > l.time() + 2 && r.time() < l.time() + 40 && (l.id() + r.id()) % 3 > 0),
          new Condition(
              "rts between lts and lends and lid % 4 > 0",
              (l, r) ->
                  r.time() >= l.time() && r.time() <= l.time() + l.length() && l.id() % 4 > 0),
          new Condition(
              "lts >= rts and lts < rends and rid % 4 > 0",
              (l, r) -> l.time() >= r.time() && l.time() < r.time() + r.length() && r.id() % 4 > 0),
          new Condition("lts = rts", (l, r) -> l.time() == r.time()));

  static LongStream seeds() {
    return LongStream.range(FIRST_SEED, FIRST_SEED + JOINS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aBackfillGivesTheBatchAnswerWhateverTheBatchesOrderThreadsAndStores(long seed)
      throws Exception {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    String how = KINDS.get((int) (seed % KINDS.size()));
    Condition condition = CONDITIONS.get((int) (seed % CONDITIONS.size()));
    // One seed in seven has a key with more rows than are loaded at once.
    int size = seed % 7 == 6 ? 12_000 : 400;
    JobFolder job = new JobFolder(folder);
    List<Event> left = write(job, "l", 1 + random.nextInt(size), size, random);
    List<Event> right = write(job, "r", 1 + random.nextInt(size), size, random);
    String text =
        """
        streams:
          other: %s
        from: %s
        steps:
          - join: {with: {stream: other}, keys: [key], condition: "%s", how: %s}
          - select: ["concat_ws(' ', key, 'l' || lid%s) as line"]
        """
            .formatted(
                source("r", size, random),
                source("l", size, random),
                condition.sql(),
                how,
                asksExistence(how) ? "" : ", 'r' || rid");
    for (int runs = random.nextInt(3); runs >= 0; runs--) {
      RunOptions.Builder options =
          RunOptions.builder()
              .threads(1 + random.nextInt(4))
              .state(
                  random.nextInt(3) == 0
                      ? RunOptions.StateBackend.ROCKSDB
                      : RunOptions.StateBackend.MEMORY);
      job.run(
          text,
          runs == 0 ? options.finish(true) : options.maxBatches(1 + random.nextInt(3)),
          runs == 1 ? TestHooks.NONE : JobFolder.NO_HEAP_FOR_STATE);
    }

    assertThat(job.output().stream().sorted().toList())
        .as(text)
        .isEqualTo(expected(left, right, how, condition));
    assertThat(job.warnings()).noneMatch(warning -> warning.contains("evict"));
  }

  private static boolean asksExistence(String how) {
    return how.equals("semi") || how.equals("anti");
  }

  private static String source(String side, int size, Random random) {
    String limit =
        random.nextBoolean()
            ? "maxFilesPerTrigger: " + (1 + random.nextInt(3))
            : "maxRowsPerTrigger: " + (size / 12 + random.nextInt(size));
    return "{json: {path: %1$s, schema: '%1$sid int, key int, %1$sts timestamp, %1$sends timestamp', %2$s}, steps: [{watermark: {column: %1$sts, delay: %3$sms}}]}"
        .formatted(side, limit, random.nextInt(20));
  }

  private static List<Event> write(JobFolder job, String side, int count, int span, Random random)
      throws IOException {
    List<Event> events = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Integer key =
          random.nextInt(20) == 0
              ? null
              : Integer.valueOf(random.nextInt(3) > 0 ? 0 : random.nextInt(5));
      events.add(
          new Event(
              id,
              key,
              (long) id * span / count + random.nextInt(30),
              random.nextInt(random.nextInt(30) == 0 ? 300 : 20) - 2));
    }
    int files = 1 + random.nextInt(Math.min(count, 6));
    List<Integer> names = new ArrayList<>(IntStream.range(0, files).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(names, random);
    }
    for (int file = 0; file < files; file++) {
      List<Event> part = events.subList(file * count / files, (file + 1) * count / files);
      job.file(
          side + "/" + names.get(file) + ".json",
          part.stream().map(event -> event.json(side)).toArray(String[]::new));
    }
    return events;
  }

  private static List<String> expected(
      List<Event> left, List<Event> right, String how, Condition condition) {
    List<String> lines = new ArrayList<>();
    BitSet matchedRight = new BitSet();
    for (Event one : left) {
      boolean matched = false;
      for (Event other : right) {
        if (one.key() != null
            && one.key().equals(other.key())
            && condition.holds().test(one, other)) {
          matched = true;
          matchedRight.set(other.id());
          if (!asksExistence(how)) {
            lines.add(line(one.key(), "l" + one.id() + " r" + other.id()));
          }
        }
      }
      if (matched ? how.equals("semi") : Set.of("left", "full", "anti").contains(how)) {
        lines.add(line(one.key(), "l" + one.id()));
      }
    }
    if (how.equals("right") || how.equals("full")) {
      right.stream()
          .filter(other -> !matchedRight.get(other.id()))
          .forEach(other -> lines.add(line(other.key(), "r" + other.id())));
    }
    return lines.stream().sorted().toList();
  }

  private static String line(@Nullable Integer key, String ids) {
    return "{'line':'" + (key == null ? "" : key + " ") + ids + "'}";
  }
}
