package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/**
 * One run of a trial, in a folder of its own. An engine learns of its input from {@code
 * BENCHMARK_*} variables, and writes to {@code out}. Only the logs outlive the run.
 */
final class Run implements AutoCloseable {
  static final Path JAVA_TOOLS = Path.of(System.getProperty("java.home"), "bin");
  static final Duration PATIENCE = Duration.ofHours(1);
  static final String WALL = "wall, s";

  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  private final Bench bench;
  private final BenchmarkEngine engine;
  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, Double> figures = new LinkedHashMap<>();
  private final List<Path> inputs = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private String heap = "4g";
  private UnaryOperator<String> jobEdit = text -> text;
  private int threads = 2;

  Run(Bench bench, BenchmarkEngine engine, String name) throws IOException {
    this.bench = bench;
    this.engine = engine;
    folder =
        Folders.fresh(
            bench
                .folder()
                .resolve("runs")
                .resolve(name.toLowerCase(Locale.ROOT).replaceAll("\\W+", "-")));
    Files.createDirectory(folder.resolve("tmp"));
  }

  BenchmarkEngine engine() {
    return engine;
  }

  Path folder() {
    return folder;
  }

  Map<String, Double> figures() {
    return figures;
  }

  void record(String figure, double value) {
    figures.put(figure, value);
  }

  Run heap(String size) {
    heap = size;
    return this;
  }

  /**
   * Segue then opens its jars at the start. With the archive, it opens them for the first class
   * that the archive lacks, at any time.
   */
  Run withoutClassArchive() {
    environment.put("JDK_JAVA_OPTIONS", "-Xshare:off");
    return this;
  }

  Run threads(int count) {
    threads = count;
    return this;
  }

  Run with(String variable, Object value) {
    environment.put("BENCHMARK_" + variable, value.toString());
    return this;
  }

  Run withFiles(Path files) {
    inputs.add(files);
    return with("FILES", files);
  }

  Run withTopic(String topic) throws IOException {
    inputs.addAll(bench.topics().foldersOf(topic));
    return with("BROKER", bench.topics().servers()).with("TOPIC", topic);
  }

  /** The Parquet output, as a table. */
  String output() {
    return Database.parquet(folder.resolve("out"));
  }

  /** Saves lines of JSON, and returns them as a table with these columns. */
  String asTable(List<String> lines, String columns) throws IOException {
    Path file =
        Files.write(Files.createDirectories(folder.resolve("out")).resolve("rows.json"), lines);
    return "read_json(%s, columns = {%s})".formatted(Database.quote(file), columns);
  }

  Path progress() {
    return folder.resolve("progress.json");
  }

  /** An expression over each line of Segue's progress. */
  double[] fromProgress(String expression) {
    DoubleStream.Builder values = DoubleStream.builder();
    bench
        .database()
        .forEach(
            "SELECT (%s)::DOUBLE FROM read_ndjson_objects(%s)"
                .formatted(expression, Database.quote(progress())),
            row -> values.add(row.getDouble(1)));
    return values.build().toArray();
  }

  void recordPeakKeys() {
    record(
        "peak keys",
        Arrays.stream(fromProgress("json ->> '$.stateOperators[0].numRowsTotal'")).max().orElse(0));
  }

  /**
   * Runs a job to its end, and records what it took from launch to exit.
   *
   * @param job a job's name; for DuckDB and psql, a statement
   * @param flags for Segue alone
   */
  void measure(String job, String... flags) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("time", "-o", "usage", "-f", "%U %S %M"));
    command.addAll(command(job, flags));
    record(WALL, secondsOf(command));
    String[] usage = Files.readString(folder.resolve("usage")).strip().split(" ");
    record("CPU, s", Double.parseDouble(usage[0]) + Double.parseDouble(usage[1]));
    record("peak RSS, MB", Math.rint(Double.parseDouble(usage[2]) / 1024));
  }

  /** Runs a job to its end, and returns the seconds from launch to exit. */
  double time(String job, String... flags) throws IOException, InterruptedException {
    return secondsOf(command(job, flags));
  }

  /** Has the job's file end with some more lines. */
  Run endingWith(String lines) {
    jobEdit = text -> text + lines;
    return this;
  }

  /** Has the job's file say one thing in place of another. */
  Run replacing(String written, String replacement) {
    jobEdit = text -> text.replace(written, replacement);
    return this;
  }

  /** Starts a job that has no end. */
  Process start(String job) throws IOException, InterruptedException {
    return launch(command(job));
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
      }
    }
    for (String large : List.of("in", "out", "checkpoint", "tmp")) {
      Folders.delete(folder.resolve(large));
    }
  }

  private double secondsOf(List<String> command) throws IOException, InterruptedException {
    // A machine may drop idle pages, and then only the first engine would pay for the disk.
    for (Path input : inputs) {
      Folders.readThrough(input);
    }
    long start = System.nanoTime();
    Process process = launch(command);
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new FailedRun("it did not end in " + PATIENCE.toMinutes() + " minutes");
    }
    if (process.exitValue() != 0) {
      throw new FailedRun("exit status " + process.exitValue());
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private Process launch(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
    builder.environment().putAll(environment);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    builder
        .environment()
        .merge(
            "SEGUE_JAVA_OPTS", "-Djava.io.tmpdir=tmp -Xmx" + heap, (own, ours) -> ours + " " + own);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private List<String> command(String job, String... flags)
      throws IOException, InterruptedException {
    return switch (engine) {
      case SEGUE -> segue(Bench.ROOT.resolve("bin/segue").toString(), job, flags);
      case BASELINE -> segue(bench.options().baseline().orElseThrow().toString(), job, flags);
      case FLINK -> peer("flink", "FlinkJobs", job);
      case SPARK -> peer("spark", "SparkJobs", job);
      case STREAMS -> peer("streams", "StreamsJobs", job);
      case PSQL ->
          List.of("psql", "-X", requireNonNull(environment.get("BENCHMARK_URL")), "-c", job);
      case DUCKDB -> java(System.getProperty("java.class.path"), Database.class.getName(), job);
    };
  }

  private List<String> segue(String launcher, String job, String... flags)
      throws IOException, InterruptedException {
    bench.buildOnce(launcher, "--version");
    Files.writeString(
        folder.resolve("job.yaml"),
        jobEdit.apply(Files.readString(Bench.ROOT.resolve("benchmarks/jobs/" + job + ".yaml"))));
    List<String> command =
        new ArrayList<>(
            List.of(
                launcher,
                "run",
                "job.yaml",
                "--threads",
                String.valueOf(threads),
                "--progress",
                progress().toString()));
    command.addAll(List.of(flags));
    return command;
  }

  private List<String> peer(String name, String main, String job)
      throws IOException, InterruptedException {
    Path project = Bench.ROOT.resolve("benchmarks/peers").resolve(name);
    bench.buildOnce("mvn", "-B", "-q", "-f", project.resolve("pom.xml").toString(), "compile");
    String classPath =
        project.resolve("target/classes")
            + ":"
            + Files.readString(project.resolve("target/run.classpath"));
    return java(classPath, "dev.segue.peers." + name + "." + main, job);
  }

  private List<String> java(String classPath, String main, String job) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA_TOOLS.resolve("java").toString(),
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "-Duser.timezone=UTC",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of("-cp", classPath, main, job));
    return command;
  }
}
