package dev.segue.benchmarks;

import java.io.IOException;
import java.util.List;

/** The entry point of {@code bin/benchmark}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Options options;
    try {
      options = Options.parse(List.of(arguments));
    } catch (IllegalArgumentException e) {
      System.err.println("error: " + e.getMessage() + "\n" + Options.usage());
      System.exit(2);
      return;
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    boolean passed = true;
    try (Bench bench = new Bench(options)) {
      Runtime runtime = Runtime.getRuntime();
      System.out.printf(
          "%d cores, Java %s, scale %s%n",
          runtime.availableProcessors(), Runtime.version(), options.scale());
      for (Workload workload : options.workloads()) {
        passed &= measure(workload, bench, options);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      System.err.println("error: " + e);
      passed = false;
    }
    System.exit(passed ? 0 : 1);
  }

  /** The trials take turns, so that a slow spell of the machine falls on all of them. */
  private static boolean measure(Workload workload, Bench bench, Options options)
      throws IOException, InterruptedException {
    System.err.println(workload.label() + ": preparing");
    List<Trial> trials =
        workload.prepare(bench).stream()
            .filter(trial -> options.engines().contains(trial.engine()))
            .toList();
    int runs = workload.isScaleCheck() ? 1 : options.runs();
    ResultTable table = new ResultTable();
    for (int round = 1; round <= runs; round++) {
      for (Trial trial : trials) {
        try (Run run = new Run(bench, trial.engine(), workload.label() + " " + trial.label())) {
          try {
            trial.body().perform(run);
            System.err.printf(
                "%s, %s, run %d: %s%n", workload.label(), trial.label(), round, run.figures());
          } catch (FailedRun e) {
            table.fail(trial.label(), String.valueOf(e.getMessage()));
            System.err.printf(
                "%s, %s, run %d: %s. See %s%n",
                workload.label(), trial.label(), round, e.getMessage(), run.folder());
          }
          table.add(trial.label(), run.figures());
        }
      }
    }
    System.out.printf(
        "%n### %s: %s (%s)%n%n%s",
        workload.label(),
        workload.title(),
        runs == 1 ? "one run" : "median of " + runs + " runs",
        workload.toMarkdown(table));
    return table.passed();
  }
}
