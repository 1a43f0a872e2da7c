package dev.segue.integration.simulation;

import dev.segue.api.Session;
import dev.segue.integration.simulation.graph.Choices;
import dev.segue.job.run.RunOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a random query on a simulated disk, again and again until it ends, and compares its outputs
 * and rejects with a row-by-row model's. The seed decides the graph, the data, the sinks and the
 * faults. A failure is an {@link AssertionError} that gives the seed and each run.
 */
final class Simulation {
  private static final int MOST_FAULTY_RUNS = 4;

  /** About as many calls as a run makes before its first batch, and in all. */
  private static final int CALLS_TO_RECOVER = 50;

  private static final int CALLS_A_RUN = 200;

  private final long seed;
  private final Random random;
  private final Scenario scenario;
  private final SimulatedDisk disk;
  private final Session session = Session.builder().build();
  private final SimulatedClock clock = new SimulatedClock();
  private final Observer observer;
  private final List<SimulatedRun> runs = new ArrayList<>();

  /** Whether a run has been told to finish the query, after which every run must be. */
  private boolean isEnding;

  private volatile @Nullable AssertionError failureInPause;

  private Simulation(long seed, Flaw flaw, int mostFilesAChild, int mostRowsAFile) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    scenario = Scenario.draw(random, mostFilesAChild, mostRowsAFile);
    disk = new SimulatedDisk(flaw);
    observer = new Observer(scenario, disk);
    scenario.graph().inputFiles().forEach(disk::createDurably);
  }

  /** Runs one schedule of faults, and returns how many of them struck. */
  static long withFaults(long seed) {
    return withFaults(seed, Flaw.NONE);
  }

  /** Runs one schedule of faults against an engine with a flaw, which some seeds must expose. */
  static long withFaults(long seed, Flaw flaw) {
    // One schedule in ten is long enough for the log to be pruned and the state to be merged.
    Simulation simulation = new Simulation(seed, flaw, seed % 10 == 9 ? 16 : 3, 8);
    simulation.check(simulation::strikeAtRandom);
    return simulation.runs.stream().filter(run -> run.process().wasStruck()).count();
  }

  /** Runs a larger query with no faults, restarting it with other threads and stores. */
  static void withRestarts(long seed) {
    Simulation simulation = new Simulation(seed, Flaw.NONE, 8, seed % 10 == 9 ? 3000 : 60);
    simulation.check(simulation::restartAtRandom);
  }

  /**
   * Lets a fault strike at one call of a small query's first run, and then runs it to its end.
   *
   * @param call counted from zero
   * @return false if the run made too few calls to reach that one
   */
  static boolean withFaultAt(long seed, Fault fault, int call) {
    Simulation simulation = new Simulation(seed, Flaw.NONE, 2, 8);
    SimulatedProcess process = simulation.faulty(fault, call);
    simulation.check(
        () -> simulation.run(process, 1, RunOptions.StateBackend.MEMORY, SimulatedRun.TO_THE_END));
    return process.wasStruck();
  }

  private void strikeAtRandom() {
    for (int left = 1 + random.nextInt(MOST_FAULTY_RUNS); left > 0; left--) {
      int calls =
          Choices.oneOf(
              random,
              CALLS_TO_RECOVER,
              CALLS_A_RUN / 2,
              CALLS_A_RUN,
              scenario.graph().batchesWithData() * CALLS_TO_RECOVER);
      Fault fault =
          random.nextInt(4) == 0 ? Fault.POWER_CUT : Choices.oneOf(random, Fault.values());
      run(
          faulty(fault, random.nextInt(calls)),
          Choices.oneOf(random, 1, 1, 2),
          RunOptions.StateBackend.MEMORY,
          SimulatedRun.TO_THE_END);
    }
  }

  private void restartAtRandom() {
    for (int left = random.nextInt(5); left > 0; left--) {
      RunOptions.StateBackend store =
          random.nextInt(4) == 0 ? RunOptions.StateBackend.ROCKSDB : RunOptions.StateBackend.MEMORY;
      run(SimulatedProcess.healthy(), 1 + random.nextInt(5), store, 1 + random.nextInt(4));
    }
  }

  private SimulatedProcess faulty(Fault fault, int call) {
    long batchesOfTheOther = Choices.oneOf(random, 1L, 2L, SimulatedRun.TO_THE_END);
    return new SimulatedProcess(
        fault,
        call,
        () -> {
          try {
            run(SimulatedProcess.healthy(), 1, RunOptions.StateBackend.MEMORY, batchesOfTheOther);
          } catch (AssertionError e) {
            failureInPause = e;
          }
        });
  }

  private void run(
      SimulatedProcess process, int threads, RunOptions.StateBackend store, long mostBatches) {
    isEnding |= scenario.finishes() && mostBatches == SimulatedRun.TO_THE_END;
    SimulatedRun run =
        new SimulatedRun(
            process,
            threads,
            store,
            isEnding ? SimulatedRun.TO_THE_END : mostBatches,
            (seed + runs.size()) % 2 == 0,
            (seed + runs.size()) % 3 == 0);
    runs.add(run);
    Optional<RuntimeException> failure = run.execute(session, scenario, disk, clock, observer);
    if (failureInPause != null) {
      throw failureInPause;
    }
    failure.ifPresent(thrown -> requireExplained(thrown, process));
    observer.look();
    if (process.fault() == Fault.POWER_CUT) {
      disk.cutPower(random);
      observer.look();
    }
  }

  private static void requireExplained(RuntimeException failure, SimulatedProcess process) {
    if (!process.wasStruck()) {
      throw new AssertionError("a run with no fault failed: " + failure.getMessage(), failure);
    }
    if (String.valueOf(failure.getMessage()).contains("unexpected ")) {
      throw new AssertionError("a fault was not explained: " + failure.getMessage(), failure);
    }
  }

  private void check(Runnable earlierRuns) {
    try (session) {
      earlierRuns.run();
      run(
          SimulatedProcess.healthy(),
          1 + random.nextInt(3),
          RunOptions.StateBackend.MEMORY,
          SimulatedRun.TO_THE_END);
      observer.requireComplete();
    } catch (AssertionError | RuntimeException e) {
      String history =
          runs.stream().map(run -> "\n  run with " + run).collect(Collectors.joining());
      throw new AssertionError(
          "seed " + seed + ": " + e.getMessage() + "\n  " + scenario + history, e);
    }
  }
}
