package dev.segue.integration.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@code -Dsegue.schedules=10000} runs more schedules, and {@code -Dsegue.seed=N} starts at
 * another.
 */
class FaultSimulationTest {
  private static final long FIRST_SEED = Long.getLong("segue.seed", 0);
  private static final long SCHEDULES = Long.getLong("segue.schedules", 200);

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Each run has a limit of its own.
  void randomFaultsLoseAndDoubleNothing() {
    long struck =
        LongStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
            .parallel()
            .map(Simulation::withFaults)
            .sum();

    assertThat(struck).as("the faults that struck").isGreaterThanOrEqualTo(SCHEDULES / 2);
  }

  @ParameterizedTest
  @EnumSource(
      value = Fault.class,
      names = {"FAILED", "POWER_CUT", "PAUSED"})
  void aFaultAtEachCallInTurnChangesNoOutput(Fault fault) {
    int call = 0;
    while (Simulation.withFaultAt(FIRST_SEED, fault, call)) {
      call++;
    }
    assertThat(call).isGreaterThan(50);
  }

  @ParameterizedTest
  @EnumSource(value = Flaw.class, names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aMissingSyncOrAWrongOrderIsNoticed(Flaw flaw) {
    assertThatThrownBy(
            () -> {
              for (long seed = 0; seed < 1000; seed++) {
                Simulation.withFaults(seed, flaw);
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageMatching(
            "(?s)seed \\d+: .*(damaged|there is no file|changed or vanished|should not have).*POWER_CUT.*");
  }
}
