package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.local.LocalTaskRunner;
import dev.segue.execution.start.CheckedJob;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerSetup;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;

/** Chooses the task runner: local threads, or a cluster. */
final class Runners {
  private Runners() {}

  /** Refuses a run that asks for a cluster or a state store which the class path lacks. */
  static void refuseIfUnavailable(RunOptions options) {
    if (options.master() != null) {
      provider(options);
    }
    if (options.state() == RunOptions.StateBackend.ROCKSDB
        && Runners.class.getResource("/org/rocksdb/RocksDB.class") == null) {
      throw new SegueException(
          "the state store `rocksdb` needs its library. Add the dependency `dev.segue:segue-rocksdb`.");
    }
  }

  static TaskRunner open(QueryContext query, CheckedJob job, String checkpoint) throws IOException {
    RunOptions options = query.options();
    if (options.master() == null) {
      return new LocalTaskRunner(query.planner(), options, query.hooks(), query.background());
    }
    List<String> shared = new ArrayList<>(List.of(checkpoint));
    shared.addAll(job.folders());
    WorkerSetup setup =
        new WorkerSetup(
            UUID.randomUUID().toString(),
            query.planner().settings(),
            new HashMap<>(query.job().hadoop()),
            query.hooks().storage(),
            options.state());
    return provider(options).connect(setup, query.planner(), options, shared);
  }

  private static TaskRunner.ClusterProvider provider(RunOptions options) {
    return ServiceLoader.load(TaskRunner.ClusterProvider.class, options.classLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.serves(requireNonNull(options.master())))
        .findFirst()
        .orElseThrow(
            () ->
                new SegueException(
                    "`--master` needs dev.segue:segue-spark, and Spark itself, on the class path"));
  }
}
