package dev.segue.checkpoint.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.checkpoint.WatchedStorage;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.storage.FileInfo;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFilesTest {
  private static final RunOptions.StateBackend MEMORY = RunOptions.StateBackend.MEMORY;

  private final Storage disk = new LocalStorage();
  @TempDir private Path folder;

  @Test
  void backgroundMergesKeepTheFilesFew() throws IOException {
    try (StateDriver driver =
        new StateDriver(disk, folder, MEMORY, work -> new Thread(work).start())) {
      for (int batch = 0; batch < 300; batch++) {
        driver.put(0, "key " + batch, KeyValueStore.NEVER, "value");
        assertThat(driver.version().files()).hasSizeLessThanOrEqualTo(64);
      }
      driver.restart(MEMORY);
      assertThat(disk.list(folder.toString())).hasSameSizeAs(driver.version().files());
      assertThat(driver.contents()).hasSize(300);
    }
  }

  @Test
  void filesThatHaveWhollyExpiredAreDeletedWithoutAMerge() throws IOException {
    try (StateDriver driver = new StateDriver(disk, folder, MEMORY, Runnable::run)) {
      for (int time = 0; time < 30; time++) {
        driver.put(time, "key " + time, time + 3, "value");
      }
      assertThat(disk.list(folder.toString()))
          .hasSize(3)
          .allMatch(file -> file.name().endsWith(".changelog"));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 3", "18, 18"})
  void muchStateIsMergedEarlyOnlyIfMostOfItIsOutdated(int keys, int files) throws IOException {
    String value = "x".repeat(2_200_000);
    try (StateDriver driver = new StateDriver(disk, folder, MEMORY, Runnable::run)) {
      for (int batch = 0; batch < 18; batch++) {
        driver.put(0, "key " + (10 + batch % keys), KeyValueStore.NEVER, value);
      }
      assertThat(driver.version().files()).hasSize(files);
    }
  }

  @Test
  void aGroupLargerThanTheHeapIsMergedAndLoadedWhole() throws IOException {
    String value = "x".repeat(20_000);
    try (StateDriver driver = new StateDriver(disk, folder, MEMORY, Runnable::run)) {
      driver.restart(MEMORY, 1 << 20);
      for (int batch = 0; batch < 17; batch++) {
        int first = 30 * batch;
        driver.commit(
            driver.attempt(
                0,
                1,
                (group, state) -> {
                  for (int key = first; group == 0 && key < first + 40; key++) {
                    StateDriver.put(state, "key " + key, 9, value);
                  }
                }));
      }
      assertThat(driver.version().files()).hasSize(2);
      driver.restart(MEMORY);
      assertThat(driver.contents()).hasSize(30 * 17 + 10);
    }
  }

  @Test
  void aFailedMergeIsTriedAgainAndReportedOnceTheListIsTooLong() throws IOException {
    AtomicBoolean isFull = new AtomicBoolean(true);
    Storage storage =
        new WatchedStorage(
            (call, path) -> {
              if (isFull.get() && call.equals("create") && path.endsWith(".snapshot")) {
                throw new IOException("no room");
              }
            });
    try (StateDriver driver = new StateDriver(storage, folder, MEMORY, Runnable::run)) {
      for (int batch = 0; batch < 64; batch++) {
        driver.put(0, "key " + batch, 9, "value");
      }
      assertThatThrownBy(() -> driver.put(0, "last", 9, "value")).hasMessage("no room");
      isFull.set(false);
      driver.put(0, "last", 9, "value");
      assertThat(driver.contents()).hasSize(65);
      assertThat(driver.version().files()).hasSize(1);
    }
  }

  @Test
  void anyDamageToAFileIsNamed() throws IOException {
    try (StateDriver driver = new StateDriver(disk, folder, MEMORY, Runnable::run)) {
      driver.put(0, "key", 9, "value");
      Path file = folder.resolve(driver.version().files().get(0).name());
      byte[] whole = Files.readAllBytes(file);
      for (int position = 0; position < whole.length; position++) {
        byte[] changed = whole.clone();
        changed[position] ^= 0x10;
        for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, position))) {
          Files.write(file, damaged);
          assertThatThrownBy(() -> StateFiles.verify(disk, folder.toString(), driver.version()))
              .isInstanceOf(SegueException.class)
              .hasMessageContaining(file.toString());
        }
      }
      Files.delete(file);
      assertThatThrownBy(() -> driver.restart(MEMORY)).hasMessageContaining(file + " is missing");
    }
  }

  @Test
  void cleaningSparesWhatANewerRunIsWriting() throws IOException {
    List<String> spared =
        List.of(
            StateFormat.newName(2, StateFormat.Kind.CHANGELOG),
            StateFormat.newName(3, StateFormat.Kind.SNAPSHOT),
            "notes.txt");
    for (String name : spared) {
      Files.createFile(folder.resolve(name));
    }
    Files.createFile(folder.resolve(StateFormat.newName(1, StateFormat.Kind.CHANGELOG)));
    try (StateFiles files = new StateFiles(disk, 2)) {
      files.clean(folder.toString(), StateVersion.EMPTY);
    }
    assertThat(disk.list(folder.toString()))
        .extracting(FileInfo::name)
        .containsExactlyInAnyOrderElementsOf(spared);
  }
}
