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
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Runs a job's batches, and halts the JVM at the Nth of the moments that decide a batch's fate:
 * before and after each entry of the checkpoint's log, before the first record is sent, and when
 * the broker has the first record. The count starts once a batch has committed.
 */
public final class CrashingRun implements ProducerInterceptor<byte[], byte[]> {
  static final int HALTED = 99;

  private static final AtomicInteger MOMENTS_LEFT = new AtomicInteger(-1);
  private static final Set<String> SEEN_IN_BATCH = ConcurrentHashMap.newKeySet();

  /** Takes the job file and N. It exits normally if a whole batch has fewer moments. */
  public static void main(String[] arguments) throws Exception {
    // With more threads, a transaction begins beside a log entry, and the moments have no order.
    RunOptions options = RunOptions.builder().threads(1).maxBatches(2).build();

    Job job =
        new JobLoader(List.of("json", "kafka"), Map.of(), System.err::println)
            .load(Path.of(arguments[0]), JobLoader.Overrides.NONE);
    RunningQuery query =
        ServiceLoader.load(Engine.class)
            .findFirst()
            .orElseThrow()
            .withHooks(new StorageHooks(properties -> watchedStorage(), false))
            .start(
                job,
                options,
                new QueryObserver() {
                  @Override
                  public void progressed(Progress progress) {
                    SEEN_IN_BATCH.clear();
                    MOMENTS_LEFT.set(MOMENTS_LEFT.get() < 0 ? Integer.parseInt(arguments[1]) : -1);
                  }
                });
    query.awaitEnd(Duration.ofMinutes(1));
    query.failure().ifPresent(Throwable::printStackTrace);
    System.exit(query.failure().isPresent() ? 1 : 0);
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    firstInBatch("before the records");
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata written, Exception failure) {
    firstInBatch("after the records");
  }

  @Override
  public void configure(Map<String, ?> properties) {}

  @Override
  public void close() {}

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

  private static void firstInBatch(String moment) {
    if (SEEN_IN_BATCH.add(moment)) {
      reach(moment);
    }
  }

  private static void reach(String moment) {
    if (MOMENTS_LEFT.getAndUpdate(left -> left > 0 ? left - 1 : left) == 0) {
      System.out.println("halted " + moment);
      Runtime.getRuntime().halt(HALTED);
    }
  }
}
