package dev.segue.checkpoint.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.checkpoint.store.MemoryGroup;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.Timers;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateStoresTest {
  private static final int BUSY_GROUPS = 3;

  @TempDir private Path folder;

  private record Entry(long expiry, String value) {}

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void stateEqualsAMapThroughFailedAttemptsMergesRestartsAndChangesOfStore(long seed)
      throws IOException {
    Random random = new Random(seed);
    Map<String, Entry> committed = new HashMap<>();
    long watermark = -50;
    try (StateDriver driver =
        new StateDriver(new LocalStorage(), folder, backend(random), Runnable::run)) {
      driver.restart(backend(random), heapBytes(random));
      for (int batch = 0; batch < 120; batch++) {
        long closing = watermark + (random.nextInt(40) == 0 ? 200 : random.nextInt(4));
        Map<String, Entry> expected = new HashMap<>(committed);
        StateVersion next =
            driver.attempt(
                closing,
                1 + random.nextInt(BUSY_GROUPS),
                (group, state) -> {
                  if (group < BUSY_GROUPS) {
                    change(random, group + "/", closing, state, expected);
                  }
                });
        assertThat(next.rows()).isEqualTo(expected.size());
        assertThat(driver.nextExpiry())
            .isEqualTo(
                expected.values().stream()
                    .mapToLong(Entry::expiry)
                    .min()
                    .orElse(KeyValueStore.NEVER));
        if (random.nextInt(10) > 0) {
          driver.commit(next);
          committed = expected;
          watermark = closing;
        }
        if (random.nextInt(25) == 0) {
          driver.restart(backend(random), heapBytes(random));
        }
      }
      Map<String, String> values = new HashMap<>();
      committed.forEach((key, entry) -> values.put(key, entry.value()));
      assertThat(driver.contents()).isEqualTo(values);
    }
  }

  @ParameterizedTest
  @EnumSource(RunOptions.StateBackend.class)
  void anEntryWhoseLifeWasCutShortStaysGone(RunOptions.StateBackend backend) throws IOException {
    try (StateDriver driver = new StateDriver(new LocalStorage(), folder, backend, Runnable::run)) {
      driver.put(0, "key", KeyValueStore.NEVER, "x".repeat(100_000));
      driver.put(10, "key", 5, "short");
      for (int batch = 0; batch < 20; batch++) {
        driver.put(10, "other", 99, "kept");
      }
      assertThat(driver.version().files()).hasSizeLessThan(10);
      driver.restart(backend);
      assertThat(driver.contents()).isEqualTo(Map.of("other", "kept"));
    }
  }

  @ParameterizedTest
  @EnumSource(RunOptions.StateBackend.class)
  void timersFireInOrderAcrossBatchesAndRestarts(RunOptions.StateBackend backend)
      throws IOException {
    StateKey first = StateDriver.keyOf("a");
    StateKey second = StateDriver.keyOf("b");
    List<String> fired = new ArrayList<>();
    try (StateDriver driver = new StateDriver(new LocalStorage(), folder, backend, Runnable::run)) {
      driver.commit(
          driver.attempt(
              0,
              1,
              (group, state) -> {
                if (group == 0) {
                  Timers timers = new Timers(state, 0);
                  List.of(30L, 10L, 99L, 15L).forEach(time -> timers.set(first, time));
                  timers.set(second, 20);
                  timers.delete(first, 15);
                }
              }));
      driver.restart(backend);
      driver.commit(
          driver.attempt(
              50,
              1,
              (group, state) -> {
                if (group == 0) {
                  Timers timers = new Timers(state, 50);
                  assertThat(timers.of(first)).containsExactly(10L, 30L, 99L);
                  timers.set(second, 25);
                  timers.delete(first, 30);
                  for (Timers.Timer due = timers.pollBefore(51);
                      due != null;
                      due = timers.pollBefore(51)) {
                    fired.add((char) due.key()[0] + "" + due.time());
                  }
                }
              }));
      assertThat(fired).containsExactly("a10", "b20", "b25");
      assertThat(driver.version().rows()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(RunOptions.StateBackend.class)
  void aGroupThatNoRowTouchesStillCountsAndExpires(RunOptions.StateBackend backend)
      throws IOException {
    try (StateDriver driver = new StateDriver(new LocalStorage(), folder, backend, Runnable::run)) {
      driver.put(0, "first", 10, "value");
      driver.put(0, "second", 20, "value");
      driver.commit(driver.attempt(9, 1, (group, state) -> {}));
      assertThat(driver.version().rows()).isEqualTo(2);
      assertThat(driver.nextExpiry()).isEqualTo(10);
      driver.commit(driver.attempt(10, 1, (group, state) -> {}));
      assertThat(driver.version().rows()).isEqualTo(1);
      assertThat(driver.nextExpiry()).isEqualTo(20);
      assertThat(driver.contents()).containsOnlyKeys("second");
    }
  }

  @Test
  void whatExpiresInItsOwnBatchIsNeverWritten() throws IOException {
    try (StateDriver driver =
        new StateDriver(
            new LocalStorage(), folder, RunOptions.StateBackend.MEMORY, Runnable::run)) {
      driver.put(10, "key", 10, "value");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aGroupGivesItsMemoryBackOnceEvicted() {
    MemoryGroup group = new MemoryGroup();
    for (int number = 0; number < 100_000; number++) {
      StateDriver.add(new GroupUpdate(group, 0), "key " + number, number);
    }
    long fullBytes = group.memoryBytes();
    group.evict(99_899, null);
    assertThat(group.size()).isEqualTo(100);
    assertThat(group.memoryBytes()).isLessThan(fullBytes / 100);
  }

  /** Makes random changes to a group and to the model, and compares what each answers. */
  private static void change(
      Random random, String prefix, long closing, KeyValueStore state, Map<String, Entry> model) {
    for (int left = random.nextInt(8) == 0 ? 1500 : random.nextInt(30); left > 0; left--) {
      String key = prefix + random.nextInt(random.nextBoolean() ? 20 : 3000);
      long expiry =
          random.nextInt(50) == 0 ? KeyValueStore.NEVER : closing - 5 + random.nextInt(60);
      assertThat(StateDriver.read(state, key))
          .isEqualTo(Optional.ofNullable(model.get(key)).map(Entry::value));
      if (random.nextInt(20) == 0) {
        compareScan(random, key, prefix.length(), state, model);
      }
      if (random.nextInt(5) == 0) {
        state.delete(StateDriver.keyOf(key));
        model.remove(key);
      } else if (random.nextBoolean()) {
        assertThat(StateDriver.add(state, key, expiry))
            .isEqualTo(model.putIfAbsent(key, new Entry(expiry, "")) == null);
      } else {
        String value = Long.toString(expiry).repeat(random.nextInt(40));
        StateDriver.put(state, key, expiry, value);
        model.put(key, new Entry(expiry, value));
      }
    }
    Map<String, String> due = new HashMap<>();
    model.forEach(
        (key, entry) -> {
          if (key.startsWith(prefix) && entry.expiry() <= closing) {
            due.put(key, entry.value());
          }
        });
    model.keySet().removeAll(due.keySet());
    Map<String, String> evicted = new HashMap<>();
    state.evict(StateDriver.into(evicted));
    assertThat(evicted).isEqualTo(due);
    for (String key : due.keySet()) {
      if (random.nextInt(10) == 0) {
        StateDriver.put(state, key, closing + 1, "back");
        model.put(key, new Entry(closing + 1, "back"));
      }
    }
  }

  private static void compareScan(
      Random random, String from, int leastPrefix, KeyValueStore state, Map<String, Entry> model) {
    String prefix = from.substring(0, leastPrefix + random.nextInt(2));
    int most = 1 + random.nextInt(40);
    List<String> scanned = new ArrayList<>();
    state.scan(
        StateDriver.keyOf(from),
        prefix.length(),
        (key, value) ->
            scanned.add(StateDriver.text(key) + "=" + StateDriver.text(value))
                && scanned.size() < most);
    assertThat(scanned)
        .isEqualTo(
            model.keySet().stream()
                .filter(key -> key.startsWith(prefix) && key.compareTo(from) >= 0)
                .sorted()
                .limit(most)
                .map(key -> key + "=" + model.get(key).value())
                .toList());
  }

  private static RunOptions.StateBackend backend(Random random) {
    return random.nextInt(4) == 0
        ? RunOptions.StateBackend.ROCKSDB
        : RunOptions.StateBackend.MEMORY;
  }

  /** From none, so that every entry is on disk, to enough for all. */
  private static long heapBytes(Random random) {
    return new long[] {0, 100_000, 400_000, 1L << 30}[random.nextInt(4)];
  }
}
