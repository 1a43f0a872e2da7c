package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Some steps over a generated file.
 *
 * @param rows the input, as a table
 * @param options how DuckDB writes it
 * @param steps the job's, in which {@code IN} is the input's folder
 * @param columns those to compare, over the output and over the expected table alike
 * @param expected the output's rows, which are all different, over the input as {@code input}
 */
record Shape(String rows, String options, String steps, String columns, String expected) {
  Shape(String rows, String steps, String columns, String expected) {
    this(rows, "", steps, columns, expected);
  }

  /** Runs the job and checks its output, and returns its seconds of CPU. */
  double measure(Run run, Database database) throws IOException, InterruptedException {
    Path file = ScaleChecks.inputOf(run).resolve("rows.parquet");
    database.copy(rows, file, options);
    run.endingWith(steps.replace("IN/", "${env:BENCHMARK_FILES}/")).measure("steps", "--finish");
    database.requireDistinctRows(
        columns,
        run.output(),
        "(WITH input AS (FROM %s) %s)".formatted(Database.quote(file), expected));
    return requireNonNull(run.figures().get("CPU, s"));
  }
}
