package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.execution.query.MicroBatchEngine;
import dev.segue.job.Job;
import dev.segue.job.run.JobPreview;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.planner.jobfile.JobLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs job files against a database of the test's own. In a job, {@code DB} stands for the login to
 * it.
 */
abstract class DatabaseTestBase {
  final PostgresServer server = PostgresServer.shared();
  final TestDatabase db = server.createDatabase();
  final List<String> warnings = new CopyOnWriteArrayList<>();
  final List<Progress> batches = new CopyOnWriteArrayList<>();
  private final List<RunningQuery> queries = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void stopQueriesAndDropSlots() throws InterruptedException {
    for (RunningQuery query : queries) {
      stop(query);
    }
    await().until(() -> db.count("pg_replication_slots WHERE active") == 0);
    db.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
  }

  /** Runs a job until it has caught up. */
  void run(String job) throws Exception {
    run(job, Long.MAX_VALUE);
  }

  void run(String job, long maxBatches) throws Exception {
    awaitEnd(start(job + "\ntrigger: availableNow", RunOptions.builder().maxBatches(maxBatches)));
  }

  /** Starts a job that goes on until it is stopped. */
  RunningQuery start(String job) throws IOException {
    return start(job, RunOptions.builder());
  }

  static void awaitEnd(RunningQuery query) throws InterruptedException {
    assertThat(query.awaitEnd(Duration.ofMinutes(1))).isTrue();
    if (query.failure().isPresent()) {
      throw query.failure().get();
    }
  }

  static void stop(RunningQuery query) throws InterruptedException {
    query.requestStop();
    assertThat(query.awaitEnd(Duration.ofMinutes(1))).isTrue();
  }

  JobPreview preview(String job) throws IOException {
    return new MicroBatchEngine()
        .preview(load(job), RunOptions.builder().build(), 20, warnings::add);
  }

  void fork(String name) {
    new MicroBatchEngine()
        .checkpoint(folder.resolve("checkpoint").toString(), Map.of(), RunOptions.builder().build())
        .fork(folder.resolve(name).toString());
  }

  QueryStatus status() {
    return new MicroBatchEngine()
        .checkpoint(folder.resolve("checkpoint").toString(), Map.of(), RunOptions.builder().build())
        .status();
  }

  Path writeJob(String job) throws IOException {
    return Files.writeString(
        folder.resolve("job.yaml"),
        job.replace("DB", db.login())
            + (job.contains("checkpoint:") ? "" : "\ncheckpoint: checkpoint")
            + "\n");
  }

  /** Writes a file, with single quotes standing for JSON's double ones. */
  void file(String name, String... lines) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(
        folder.resolve(name), Stream.of(lines).map(line -> line.replace('\'', '"')).toList());
  }

  /** The lines of a folder's files in order, with single quotes. */
  List<String> lines(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve(name))) {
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

  void copyFolder(String from, String to) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve(from))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(to).resolve(folder.resolve(from).relativize(file)));
      }
    }
  }

  private Job load(String text) throws IOException {
    return new JobLoader(
            List.of("json", "jdbc", "postgres", "kafka", "iceberg"), Map.of(), warnings::add)
        .load(writeJob(text), JobLoader.Overrides.NONE);
  }

  private RunningQuery start(String text, RunOptions.Builder options) throws IOException {
    Job job = load(text);
    RunningQuery query =
        new MicroBatchEngine()
            .start(
                job,
                options.build(),
                new QueryObserver() {
                  @Override
                  public void warned(String message) {
                    warnings.add(message);
                  }

                  @Override
                  public void progressed(Progress progress) {
                    batches.add(progress);
                  }
                });
    queries.add(query);
    return query;
  }
}
