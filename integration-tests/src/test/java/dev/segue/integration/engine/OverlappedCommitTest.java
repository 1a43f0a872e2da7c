package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.integration.StorageHooks;
import dev.segue.job.run.RunOptions;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under a backlog, a batch syncs and commits while the next one runs. */
class OverlappedCommitTest {
  private static final String FILE_BY_FILE =
      "from: {json: {path: in, schema: id int, maxFilesPerTrigger: 1}}\n";
  private static final List<String> ROWS = List.of("{'id':0}", "{'id':1}", "{'id':2}");

  private final AtomicInteger stagedFiles = new AtomicInteger();
  private JobFolder folder;

  private interface Hook {
    void run() throws IOException;
  }

  @BeforeEach
  void writeInput(@TempDir Path root) throws IOException {
    folder = new JobFolder(root);
    for (int file = 0; file < ROWS.size(); file++) {
      folder.file("in/" + file + ".json", ROWS.get(file));
    }
  }

  @Test
  void aFullBatchDoesNotWaitForTheCommitBeforeIt() throws Exception {
    String[] rows =
        IntStream.range(0, 700_000).mapToObj(id -> "{'id':" + id + "}").toArray(String[]::new);
    Hook untilTheNextBatchWrites = () -> await().until(() -> stagedFiles.get() > 1);

    folder
        .file("large/0.json", rows)
        .run(
            "from: {json: {path: large, schema: id int, maxRowsPerTrigger: 1000000}}\n",
            twoThreads(),
            new StorageHooks(hooked(() -> {}, untilTheNextBatchWrites).storage(), false));

    assertThat(folder.output()).isEqualTo(List.of(rows));
  }

  @Test
  void aBatchWhoseSyncFailsIsNotCommitted() throws Exception {
    Hook broken =
        () -> {
          throw new IOException("the disk is broken");
        };

    assertThatThrownBy(() -> folder.run(FILE_BY_FILE, twoThreads(), hooked(broken, () -> {})))
        .hasMessageContaining("the disk is broken");

    assertThat(folder.status().batchId()).isEqualTo(-1);
    assertThat(folder.output()).isEmpty();
    assertThat(folder.run(FILE_BY_FILE).output()).isEqualTo(ROWS);
  }

  @Test
  void aFailureInTheNextBatchKeepsTheCommit() throws Exception {
    folder.file("in/1.json", "{'id': 'one'}");

    assertThatThrownBy(
            () ->
                folder.run(
                    FILE_BY_FILE,
                    RunOptions.builder().threads(1),
                    new StorageHooks(Stores::open, true)))
        .hasMessageContaining("1.json");

    assertThat(folder.output()).isEqualTo(ROWS.subList(0, 1));
  }

  @Test
  void aCommitLostToAnOutageDoesNotCountAsABatch() throws Exception {
    AtomicInteger commits = new AtomicInteger();
    Hook failTheSecond =
        () -> {
          if (commits.incrementAndGet() == 2) {
            throw new StorageUnavailableException("no answer", null);
          }
        };

    folder.run(FILE_BY_FILE, twoThreads().maxBatches(2), hooked(() -> {}, failTheSecond));

    assertThat(folder.warnings()).singleElement().asString().contains("no answer");
    assertThat(folder.output()).isEqualTo(ROWS.subList(0, 2));
  }

  @Test
  void batchesThatRunButNeverCommitDoNotProlongTheRetries() {
    Hook unavailable =
        () -> {
          throw new StorageUnavailableException("no answer", null);
        };

    assertThatThrownBy(
            () ->
                folder.run(
                    FILE_BY_FILE + "retryFor: 300ms\n",
                    twoThreads(),
                    hooked(unavailable, () -> {})))
        .hasMessageContainingAll("no answer", "retryFor");
  }

  private static RunOptions.Builder twoThreads() {
    return RunOptions.builder().threads(2);
  }

  /**
   * The local disk, with hooks before each staged file's sync and each log entry that follows one.
   */
  private StorageHooks hooked(Hook beforeSync, Hook beforeCommit) {
    Storage disk = new LocalStorage();
    Storage storage =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> {
                  if (Set.of("create", "createUncached").contains(method.getName())) {
                    stagedFiles.incrementAndGet();
                    return syncingAfter(beforeSync, disk.create((String) arguments[0]));
                  } else if (method.getName().equals("createExclusive")
                      && arguments[0].toString().contains("/log/")
                      && stagedFiles.get() > 0) {
                    beforeCommit.run();
                  }
                  try {
                    return method.invoke(disk, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    return new StorageHooks(properties -> storage, true);
  }

  private static OutputStream syncingAfter(Hook hook, OutputStream file) {
    return new FilterOutputStream(file) {
      @Override
      public void close() throws IOException {
        try (file) {
          hook.run();
        }
      }
    };
  }
}
