package dev.segue.integration.simulation;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RandomPlansTest {
  private static final long FIRST_SEED = Long.getLong("segue.seed", 0);
  private static final long PLANS = Long.getLong("segue.plans", 50);

  @Test
  void statefulPlansEqualTheModelWhateverTheBatchesThreadsAndStores() {
    LongStream.range(FIRST_SEED, FIRST_SEED + PLANS).parallel().forEach(Simulation::withRestarts);
  }
}
