package dev.segue.integration.simulation;

import dev.segue.api.AnalysisException;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.api.StreamingQueryException;
import dev.segue.api.Trigger;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageFactory;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.OptionalLong;

/** The settings of one run of a scenario. */
record SimulatedRun(
    SimulatedProcess process,
    int threads,
    RunOptions.StateBackend store,
    long mostBatches,
    boolean overlaps,
    boolean spills) {
  /** A run that goes on until nothing is left. */
  static final long TO_THE_END = Long.MAX_VALUE;

  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final ClassLoader SERVICES = new CachedResources();

  /** Runs until the query ends, and returns why it failed or was refused, if so. */
  Optional<RuntimeException> execute(
      Session session,
      Scenario scenario,
      SimulatedDisk disk,
      SimulatedClock clock,
      Observer observer) {
    try {
      StreamingQuery query =
          scenario
              .writer(session, process, observer)
              .trigger(Trigger.availableNow())
              // An outage lasts one call, so this only shortens the wait before the retry.
              .option("retryFor", "10ms")
              .option(TestHooks.OPTION, hooks(scenario, new SimulatedStorage(disk, process), clock))
              .start();
      if (!query.awaitTermination(PATIENCE)) {
        throw new AssertionError("the query did not end within " + PATIENCE);
      }
      return Optional.empty();
    } catch (AnalysisException | StreamingQueryException e) {
      return Optional.of(e);
    }
  }

  @Override
  public String toString() {
    return threads
        + " threads, "
        + store
        + (spills ? ", with no heap for state" : "")
        + (overlaps ? ", overlapping" : "")
        + (mostBatches == TO_THE_END ? "" : ", at most " + mostBatches + " batches")
        + ": "
        + process;
  }

  private TestHooks hooks(Scenario scenario, Storage storage, SimulatedClock clock) {
    return new TestHooks() {
      @Override
      public RunOptions adjust(RunOptions options) {
        return options.toBuilder()
            .classLoader(SERVICES)
            .threads(threads)
            .state(store)
            .maxBatches(mostBatches)
            .finish(scenario.finishes() && mostBatches == TO_THE_END)
            .build();
      }

      @Override
      public Clock clock() {
        return clock.withZone(ZoneOffset.UTC);
      }

      @Override
      public boolean alwaysOverlaps() {
        return overlaps;
      }

      @Override
      public OptionalLong stateHeapBytes() {
        return spills ? OptionalLong.of(0) : OptionalLong.empty();
      }

      @Override
      public StorageFactory storage() {
        return properties -> storage;
      }
    };
  }
}
