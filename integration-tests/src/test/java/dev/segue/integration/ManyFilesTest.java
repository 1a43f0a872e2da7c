package dev.segue.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageFactory;
import dev.segue.storage.Stores;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A batch's cost does not depend on how many files are listed. {@code -Dfiles=100000} runs it at
 * full size.
 */
class ManyFilesTest {
  private static final int FEW = 100;
  private static final int MANY = Integer.getInteger("files", 3000);
  private static final int FILES_PER_BATCH = 10;
  private static final int BATCHES_MEASURED = 6;

  private record Cost(long calls, long bytesWritten) {}

  @Test
  void aBatchCostsTheSameAmongFewFilesAndMany(@TempDir Path folder) throws Exception {
    Cost few = costOfBatches(folder.resolve("few"), FEW);
    Cost many = costOfBatches(folder.resolve("many"), MANY);
    assertThat(few.calls()).isGreaterThan(BATCHES_MEASURED * FILES_PER_BATCH);
    assertThat(many.calls()).isLessThanOrEqualTo(few.calls() * 11 / 10);
    assertThat(many.bytesWritten()).isLessThanOrEqualTo(few.bytesWritten() * 11 / 10);
  }

  private static Cost costOfBatches(Path folder, int files) throws Exception {
    Path history = Files.createDirectories(folder.resolve("history"));
    for (int id = 0; id < files; id++) {
      Files.writeString(
          history.resolve("part-" + id + ".json"),
          "{\"id\": " + id + ", \"ts\": " + (1_700_000_000 + id) + "}\n");
    }
    Metered run = new Metered();
    try (Session session = Session.builder().build()) {
      session
          .readStream()
          .schema("id int, ts timestamp")
          .option("maxFilesPerTrigger", FILES_PER_BATCH)
          .json(history.toString())
          .withWatermark("ts", "5 seconds")
          .dropDuplicatesWithinWatermark("id")
          .writeStream()
          .format("json")
          .trigger(Trigger.availableNow())
          .option("checkpointLocation", folder.resolve("checkpoint"))
          .option(TestHooks.OPTION, run)
          .start(folder.resolve("out").toString());
      // The first batch pays for the listing and the survey, once.
      assertThat(run.query.step()).isTrue();
      run.calls.set(0);
      run.bytesWritten.set(0);
      for (int batch = 0; batch < BATCHES_MEASURED; batch++) {
        assertThat(run.query.step()).isTrue();
      }
      return new Cost(run.calls.get(), run.bytesWritten.get());
    }
  }

  /**
   * A stepped run that counts its storage calls, each listed name as one more, and the bytes that
   * it commits.
   */
  private static final class Metered implements TestHooks {
    private final AtomicLong calls = new AtomicLong();
    private final AtomicLong bytesWritten = new AtomicLong();
    private RunningQuery query;

    @Override
    public boolean isStepped() {
      return true;
    }

    @Override
    public StorageFactory storage() {
      return properties -> metered(Stores.open(properties));
    }

    @Override
    public void started(RunningQuery running) {
      query = running;
    }

    private Storage metered(Storage real) {
      return (Storage)
          Proxy.newProxyInstance(
              Storage.class.getClassLoader(),
              new Class<?>[] {Storage.class},
              (proxy, method, arguments) -> {
                try {
                  Object result = method.invoke(real, arguments);
                  calls.addAndGet(result instanceof List<?> names ? 1 + names.size() : 1);
                  if (arguments != null
                      && arguments[arguments.length - 1] instanceof byte[] content) {
                    bytesWritten.addAndGet(content.length);
                  }
                  return result;
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
    }
  }
}
