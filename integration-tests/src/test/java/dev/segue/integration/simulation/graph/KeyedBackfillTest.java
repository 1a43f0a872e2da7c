package dev.segue.integration.simulation.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.RelationalGroupedDataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In event-time order, a backfill gives what the model gives for all rows at once. */
class KeyedBackfillTest {
  private static final long FIRST_SEED = Long.getLong("segue.seed", 0);
  private static final long START = Instant.parse("2020-01-01T00:00:00Z").getEpochSecond();
  private static final int DELAY = 5;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"java, 12", "python, 4"})
  void whateverTheFilesOrderTheBatchesTheThreadsAndTheRestarts(String language, int seeds)
      throws Exception {
    for (long seed = FIRST_SEED; seed < FIRST_SEED + Long.getLong("segue.plans", seeds); seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Path root = Files.createDirectories(folder.resolve("seed" + seed));
      Edge input =
          new Edge(
              "input",
              new EventTimeMark(
                  new Edge("files", FileSequence.draw(random, "in", 1, 1)), DELAY, true));
      Keyed drawn = Keyed.draw(random, input);
      Keyed step = new Keyed(input, false, drawn.gap(), drawn.resets(), drawn.expireAfter());
      List<Event> events = writeFiles(random, root.resolve("in"), seed % 4 == 3 ? 12_000 : 150);
      Files.writeString(root.resolve("tally.py"), Tally.PYTHON);

      List<String> lines = new CopyOnWriteArrayList<>();
      for (int runsLeft = random.nextInt(3); runsLeft >= 0; runsLeft--) {
        run(random, root, language, step, runsLeft == 0, lines);
      }

      assertThat(lines.stream().sorted().toList())
          .as("seed %s: %s", seed, step)
          .isEqualTo(expected(step, events));
    }
  }

  /**
   * Deals rows into files at random, so that any file may have the earliest. A few keys are hot.
   */
  private static List<Event> writeFiles(Random random, Path in, int rows) throws IOException {
    Files.createDirectories(in);
    int files = 2 + random.nextInt(6);
    List<Event> all = new ArrayList<>();
    for (int file = 0; file < files; file++) {
      long from = START + random.nextInt(200);
      List<Event> events = new ArrayList<>();
      while (events.size() < rows / files) {
        String key = "k" + random.nextInt(random.nextBoolean() ? 1 : rows / 30);
        events.add(
            new Event(
                all.size() + events.size(),
                from + random.nextInt(100),
                key,
                random.nextInt(100),
                "read"));
      }
      Files.write(in.resolve(file + ".json"), new InputRows(events, 0).json());
      all.addAll(events);
    }
    return all;
  }

  private static void run(
      Random random, Path root, String language, Keyed step, boolean finishes, List<String> lines) {
    try (Session session =
        Session.builder()
            .threads(1 + random.nextInt(3))
            .stateStore(Choices.oneOf(random, "memory", "rocksdb"))
            .build()) {
      RelationalGroupedDataset rows =
          session
              .readStream()
              .schema(InputRows.SCHEMA)
              .option("maxFilesPerTrigger", 1 + random.nextInt(3))
              .json(root.resolve("in").toString())
              .withWatermark("ts", Duration.ofSeconds(DELAY))
              .groupBy("key");
      Dataset<Row> results =
          language.equals("java")
              ? rows.operator(Tally.class, step.properties())
              : rows.python(root.resolve("tally.py").toString(), "Tally", step.properties());
      TestHooks hooks =
          new TestHooks() {
            private final boolean spills = random.nextBoolean();

            @Override
            public OptionalLong stateHeapBytes() {
              return spills ? OptionalLong.of(0) : OptionalLong.empty();
            }

            @Override
            public RunOptions adjust(RunOptions options) {
              return options.toBuilder()
                  .finish(finishes)
                  .maxBatches(finishes ? Long.MAX_VALUE : 2)
                  .build();
            }
          };
      results
          .selectExpr(Event.LINE + " as line")
          .writeStream()
          .option("checkpointLocation", root.resolve("checkpoint").toString())
          .option(TestHooks.OPTION, hooks)
          .trigger(Trigger.availableNow())
          .foreachBatch(
              (batch, id) ->
                  lines.addAll(
                      StreamSupport.stream(batch.spliterator(), false)
                          .map(row -> row.getString(0))
                          .toList()))
          .start()
          .awaitTermination();
    }
  }

  private static List<String> expected(Keyed step, List<Event> events) {
    long watermark = events.stream().mapToLong(Event::time).max().orElseThrow() - DELAY;
    StepModel model = step.model();
    List<Event> results =
        new ArrayList<>(
            model.run(
                new ModelBatch(
                    0,
                    StepModel.NO_WATERMARK,
                    watermark,
                    Map.of(step.input(), events),
                    List.of())));
    results.addAll(
        model.run(
            new ModelBatch(
                1, watermark, StepModel.END, Map.of(step.input(), List.of()), List.of())));
    return results.stream().map(Event::line).sorted().toList();
  }
}
