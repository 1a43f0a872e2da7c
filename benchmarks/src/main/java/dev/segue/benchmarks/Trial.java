package dev.segue.benchmarks;

import java.io.IOException;

/** One row of the results: an engine with one set of settings. */
record Trial(BenchmarkEngine engine, String label, Body body) {
  /** Runs the engine, records figures, and throws {@link FailedRun} if the output is wrong. */
  @FunctionalInterface
  interface Body {
    void perform(Run run) throws IOException, InterruptedException;
  }

  static Trial of(BenchmarkEngine engine, Body body) {
    return new Trial(engine, engine.title(), body);
  }

  static Trial segue(String variant, Body body) {
    return new Trial(BenchmarkEngine.SEGUE, "Segue, " + variant, body);
  }
}
