package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.execution.query.MicroBatchEngine;
import dev.segue.job.Job;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.jobfile.JobLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A folder with a job file and its data. Jobs write JSON to {@code out} unless they name a sink,
 * and stop when they have caught up.
 */
record JobFolder(Path root, List<String> warnings) {
  static final TestHooks NO_HEAP_FOR_STATE =
      new TestHooks() {
        @Override
        public OptionalLong stateHeapBytes() {
          return OptionalLong.of(0);
        }
      };

  private static final String SINK = "to: {json: {path: out}}\n";
  private static final String ENDING = "checkpoint: checkpoint\ntrigger: availableNow\n";

  JobFolder(Path root) {
    this(root, new CopyOnWriteArrayList<>());
  }

  /** Writes a file, with single quotes standing for JSON's double ones. */
  JobFolder file(String name, String... lines) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.write(root.resolve(name), Stream.of(lines).map(line -> line.replace('\'', '"')).toList());
    return this;
  }

  JobFolder run(String job) throws IOException, InterruptedException {
    return run(job, RunOptions.builder());
  }

  JobFolder run(String job, RunOptions.Builder options) throws IOException, InterruptedException {
    return run(job, options, TestHooks.NONE);
  }

  JobFolder run(String job, RunOptions.Builder options, TestHooks hooks)
      throws IOException, InterruptedException {
    return run(job, options, hooks, progress -> {});
  }

  JobFolder run(String job, RunOptions.Builder options, TestHooks hooks, Consumer<Progress> batches)
      throws IOException, InterruptedException {
    RunningQuery query =
        new MicroBatchEngine()
            .withHooks(hooks)
            .start(
                load(job),
                options.build(),
                new QueryObserver() {
                  @Override
                  public void warned(String message) {
                    warnings.add(message);
                  }

                  @Override
                  public void progressed(Progress progress) {
                    batches.accept(progress);
                  }
                });
    assertThat(query.awaitEnd(Duration.ofMinutes(1))).isTrue();
    if (query.failure().isPresent()) {
      throw query.failure().get();
    }
    return this;
  }

  PlanSummary check(String job) throws IOException {
    return new MicroBatchEngine().check(load(job), RunOptions.builder().build());
  }

  QueryStatus status() {
    return new MicroBatchEngine()
        .checkpoint(root.resolve("checkpoint").toString(), Map.of(), RunOptions.builder().build())
        .status();
  }

  /** The output's lines in order, with single quotes. */
  List<String> output() throws IOException {
    return lines("out");
  }

  List<String> lines(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files =
        Files.exists(root.resolve(folder)) ? Files.list(root.resolve(folder)) : Stream.empty()) {
      for (Path file :
          files
              .filter(path -> !path.getFileName().toString().matches("[._].*"))
              .sorted()
              .toList()) {
        Files.readAllLines(file).forEach(line -> lines.add(line.replace('"', '\'')));
      }
    }
    return lines;
  }

  private Job load(String job) throws IOException {
    String text = job + (job.contains("\nto: ") || job.contains("outputs:") ? "" : SINK) + ENDING;
    Path file = Files.writeString(Files.createDirectories(root).resolve("job.yaml"), text);
    return new JobLoader(List.of("json", "csv", "parquet"), Map.of(), warning -> {})
        .load(file, new JobLoader.Overrides(Map.of(), null, null));
  }
}
