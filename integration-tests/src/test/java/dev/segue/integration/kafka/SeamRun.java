package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.integration.StorageHooks;
import dev.segue.job.Job;
import dev.segue.job.run.Engine;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;

/** Runs a job file. As a program, it halts its JVM during the search or at the seam. */
public final class SeamRun {
  /** Where it halts. */
  enum Moment {
    /** When a task of the search first reads the history. */
    SEARCH,
    /** When the move to the topic has just been logged. */
    SEAM,
    /** When that of the second sequence to move has. */
    SECOND_SEAM
  }

  private SeamRun() {}

  /** Takes the job file and the moment. */
  public static void main(String[] arguments) throws InterruptedException {
    Moment moment = Moment.valueOf(arguments[1]);
    run(
        Path.of(arguments[0]),
        RunOptions.builder(),
        new StorageHooks(properties -> halting(moment), false));
    System.exit(0);
  }

  /** Runs a job to its end, and throws its failure. */
  static QueryStatus run(Path file, RunOptions.Builder options, TestHooks hooks)
      throws InterruptedException {
    Job job =
        new JobLoader(List.of("json", "parquet", "kafka"), Map.of(), System.err::println)
            .load(file, JobLoader.Overrides.NONE);
    RunningQuery query =
        ServiceLoader.load(Engine.class)
            .findFirst()
            .orElseThrow()
            .withHooks(hooks)
            .start(job, options.threads(2).build(), new QueryObserver() {});
    query.awaitEnd(Duration.ofMinutes(2));
    if (query.failure().isPresent()) {
      throw query.failure().get();
    }
    return query.status();
  }

  private static Storage halting(Moment moment) {
    Storage local = new LocalStorage();
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (self, method, values) -> {
              try {
                Object result = method.invoke(local, values);
                if (moment == Moment.SEARCH
                    ? isSearching()
                    : logsSeam(method.getName(), values, moment == Moment.SEAM ? 1 : 2)) {
                  Runtime.getRuntime().halt(CrashingRun.HALTED);
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static boolean isSearching() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains("SubplanRunner")));
  }

  private static boolean logsSeam(String method, Object[] values, int crossed) {
    String entry = method.equals("createExclusive") ? new String((byte[]) values[1], UTF_8) : "";
    return entry.contains("\"arrived\"")
        && Pattern.compile("\"activeChildIndex\" *: *[1-9]").matcher(entry).results().count()
            >= crossed;
  }
}
