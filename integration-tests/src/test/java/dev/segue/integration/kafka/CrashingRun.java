package dev.segue.integration.kafka;

import dev.segue.integration.StorageHooks;
import dev.segue.job.Job;
import dev.segue.job.run.Engine;
import dev.segue.job.run.Progress;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs a job's batches on one thread, and halts the JVM at the Nth of the moments before and after
 * each entry of the checkpoint's log. The count starts once a batch has committed.
 */
public final class CrashingRun {
  static final int HALTED = 99;

  private static final AtomicInteger MOMENTS_LEFT = new AtomicInteger(-1);

  private CrashingRun() {}

  /**
   * Takes the job file and N. It exits normally if one more batch and a stop have fewer moments.
   */
  public static void main(String[] arguments) throws Exception {
    RunningQuery query =
        start(
            arguments[0],
            RunOptions.builder().threads(1).maxBatches(2).build(),
            watchedStorage(),
            new QueryObserver() {
              @Override
              public void progressed(Progress progress) {
                MOMENTS_LEFT.compareAndSet(-1, Integer.parseInt(arguments[1]));
              }
            });
    query.awaitEnd(Duration.ofMinutes(1));
    query.failure().ifPresent(Throwable::printStackTrace);
    System.exit(query.failure().isPresent() ? 1 : 0);
  }

  static RunningQuery start(
      String jobFile, RunOptions options, Storage storage, QueryObserver observer)
      throws IOException {
    Job job =
        new JobLoader(List.of("json", "kafka"), Map.of(), System.err::println)
            .load(Path.of(jobFile), JobLoader.Overrides.NONE);
    return ServiceLoader.load(Engine.class)
        .findFirst()
        .orElseThrow()
        .withHooks(new StorageHooks(properties -> storage, false))
        .start(job, options, observer);
  }

  private static Storage watchedStorage() {
    Storage local = new LocalStorage();
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (self, method, values) -> {
              boolean logs = method.getName().equals("createExclusive");
              try {
                if (logs) {
                  reach("before a log entry");
                }
                Object result = method.invoke(local, values);
                if (logs) {
                  reach("after a log entry");
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static void reach(String moment) {
    if (MOMENTS_LEFT.getAndUpdate(left -> left > 0 ? left - 1 : left) == 0) {
      System.out.println("halted " + moment);
      Runtime.getRuntime().halt(HALTED);
    }
  }
}
