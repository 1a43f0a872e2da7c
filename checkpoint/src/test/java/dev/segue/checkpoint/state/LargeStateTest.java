package dev.segue.checkpoint.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@code -Dsegue.keys=50000000 -Dtest.jvm=-Xmx512m} shows that a store holds more than the heap
 * could.
 */
class LargeStateTest {
  private static final long KEYS = Long.getLong("segue.keys", 100_000);
  private static final int BATCHES = 50;
  private static final long KEYS_A_GROUP_AND_BATCH = KEYS / BATCHES / KeyHash.DEFAULT_GROUPS;

  @ParameterizedTest
  @EnumSource(RunOptions.StateBackend.class)
  void keysOutliveMergesAndARestart(RunOptions.StateBackend store, @TempDir Path folder)
      throws IOException {
    try (StateDriver driver =
        new StateDriver(new LocalStorage(), folder, store, work -> new Thread(work).start())) {
      driver.restart(store, 5 * KEYS / 2);
      for (int batch = 0; batch < BATCHES; batch++) {
        assertThat(addKeysOf(batch, driver))
            .isEqualTo(KEYS_A_GROUP_AND_BATCH * KeyHash.DEFAULT_GROUPS);
      }
      driver.restart(store);
      assertThat(addKeysOf(0, driver) + addKeysOf(BATCHES - 1, driver)).isZero();
      assertThat(driver.version().rows())
          .isEqualTo(KEYS_A_GROUP_AND_BATCH * KeyHash.DEFAULT_GROUPS * BATCHES);
    }
  }

  /** Commits a batch's scattered keys, and returns how many were new. */
  private static long addKeysOf(int batch, StateDriver driver) throws IOException {
    AtomicLong added = new AtomicLong();
    driver.commit(
        driver.attempt(
            Long.MIN_VALUE,
            KeyHash.DEFAULT_GROUPS / 2,
            (group, state) -> {
              SplittableRandom keys =
                  new SplittableRandom((long) batch * KeyHash.DEFAULT_GROUPS + group);
              for (long key = 0; key < KEYS_A_GROUP_AND_BATCH; key++) {
                added.addAndGet(
                    StateDriver.add(state, Long.toHexString(keys.nextLong()), KeyValueStore.NEVER)
                        ? 1
                        : 0);
              }
            }));
    return added.get();
  }
}
