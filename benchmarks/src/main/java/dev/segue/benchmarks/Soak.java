package dev.segue.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Compares a process that has run very many batches with one that has run few. */
final class Soak {
  /** The job's {@code maxRowsPerTrigger}. */
  private static final int ROWS_PER_BATCH = 10;

  private static final int FEW_BATCHES = 500;
  private static final String FILES = "checkpoint files";
  private static final String RESTART = "restart, s";
  private static final String HEAP = "heap after GC, MB";
  private static final String THREADS = "threads";
  private static final String OPEN_FILES = "open files";

  /** What each figure may gain on top of a quarter, for the phase of merges and for noise. */
  private static final Map<String, Double> SLACK =
      Map.of(FILES, 20.0, RESTART, 0.2, HEAP, 2.0, THREADS, 1.0, OPEN_FILES, 2.0);

  private final Bench bench;
  private final Map<String, Double> afterFew = new LinkedHashMap<>();

  Soak(Bench bench) {
    this.bench = bench;
  }

  List<Trial> trials() {
    long many = Math.max(2 * FEW_BATCHES, bench.scaled(50_000));
    return List.of(
        Trial.segue(
            FEW_BATCHES + " batches",
            run -> {
              perform(run, FEW_BATCHES);
              afterFew.putAll(run.figures());
            }),
        Trial.segue(
            many + " batches",
            run -> {
              perform(run, many);
              List<String> grown =
                  afterFew.keySet().stream().filter(figure -> hasGrown(figure, run)).toList();
              if (!grown.isEmpty()) {
                throw new FailedRun("these grew: " + String.join("; ", grown));
              }
            }));
  }

  private boolean hasGrown(String figure, Run run) {
    return requireNonNull(run.figures().get(figure))
        > 1.25 * requireNonNull(afterFew.get(figure)) + requireNonNull(SLACK.get(figure));
  }

  /** The rows are a second apart, so the state is at its steady size after a few batches. */
  private void perform(Run run, long batches) throws IOException, InterruptedException {
    Path input = ScaleChecks.inputOf(run);
    String rows =
        "(SELECT identifier(n) AS id, moment(n * 1000) AS ts FROM range(%s) AS numbers(n))"
            .formatted(batches * ROWS_PER_BATCH);
    bench
        .database()
        .copy(rows, input.resolve("rows.parquet"), "(FORMAT parquet, ROW_GROUP_SIZE 4096)");
    Process engine = run.heap("512m").withoutClassArchive().start("soak");
    awaitBatches(run, engine, batches);
    List<String> histogram = diagnose(engine, "GC.class_histogram");
    String[] total = histogram.get(histogram.size() - 1).split("\\s+");
    run.record(HEAP, Double.parseDouble(total[total.length - 1]) / (1 << 20));
    run.record(
        THREADS,
        (double)
            diagnose(engine, "Thread.print").stream()
                .filter(line -> line.matches("\".*\" #\\d+ .*"))
                .count());
    run.record(OPEN_FILES, (double) Folders.countFiles(Path.of("/proc/" + engine.pid() + "/fd")));
    engine.destroy();
    if (!engine.waitFor(1, TimeUnit.MINUTES)) {
      throw new FailedRun("it did not stop");
    }
    run.record(FILES, (double) Folders.countFiles(run.folder().resolve("checkpoint")));
    run.record(RESTART, run.time("soak", "--trigger", "availableNow"));
    bench.database().requireDistinctRows("id, epoch_us(ts)", run.output(), rows);
  }

  private static void awaitBatches(Run run, Process engine, long batches)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + Run.PATIENCE.toNanos();
    long lines = 0;
    Files.write(run.progress(), new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    try (InputStream progress = new BufferedInputStream(Files.newInputStream(run.progress()))) {
      while (lines < batches) {
        int next = progress.read();
        if (next == '\n') {
          lines++;
        } else if (next < 0
            && (engine.waitFor(200, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0)) {
          throw new FailedRun("it ran only " + lines + " batches");
        }
      }
    }
  }

  private static List<String> diagnose(Process engine, String command)
      throws IOException, InterruptedException {
    Process jcmd =
        new ProcessBuilder(
                Run.JAVA_TOOLS.resolve("jcmd").toString(), String.valueOf(engine.pid()), command)
            .redirectErrorStream(true)
            .start();
    String answer = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    if (jcmd.waitFor() != 0) {
      throw new FailedRun("`jcmd " + command + "` failed");
    }
    return answer.strip().lines().toList();
  }
}
