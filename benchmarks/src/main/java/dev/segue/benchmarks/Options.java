package dev.segue.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The command line.
 *
 * @param queries those that {@code nexmark} runs
 * @param baseline the launcher of another version of Segue
 */
record Options(
    List<Workload> workloads,
    int runs,
    Set<BenchmarkEngine> engines,
    double scale,
    Path work,
    List<NexmarkQuery> queries,
    Optional<Path> baseline) {
  static Options parse(List<String> arguments) {
    List<Workload> workloads = new ArrayList<>();
    int runs = 3;
    Set<BenchmarkEngine> engines = EnumSet.allOf(BenchmarkEngine.class);
    double scale = 1;
    Path work = Path.of(System.getProperty("java.io.tmpdir"), "segue-benchmark");
    List<NexmarkQuery> queries = NexmarkQuery.all();
    Optional<Path> baseline = Optional.empty();
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "--runs" -> runs = Integer.parseInt(valueOf(argument, rest));
        case "--scale" -> scale = Double.parseDouble(valueOf(argument, rest));
        case "--work" -> work = Path.of(valueOf(argument, rest));
        case "--baseline" -> baseline = Optional.of(launcher(valueOf(argument, rest)));
        case "--queries" ->
            queries =
                Arrays.stream(valueOf(argument, rest).split(",")).map(NexmarkQuery::named).toList();
        case "--engines" -> {
          engines.clear();
          for (String name : valueOf(argument, rest).split(",")) {
            engines.add(named(BenchmarkEngine.values(), name));
          }
        }
        default -> workloads.add(named(Workload.values(), argument));
      }
    }
    if (runs < 1 || !(scale >= 0.001)) {
      throw new IllegalArgumentException(
          "`--runs` must be at least 1, and `--scale` at least 0.001.");
    }
    if (workloads.isEmpty()) {
      Arrays.stream(Workload.values())
          .filter(workload -> !workload.isScaleCheck())
          .forEach(workloads::add);
    }
    if (baseline.isPresent()) {
      engines.add(BenchmarkEngine.BASELINE);
    } else {
      engines.remove(BenchmarkEngine.BASELINE);
    }
    return new Options(workloads, runs, engines, scale, work.toAbsolutePath(), queries, baseline);
  }

  static String usage() {
    return """
        usage: bin/benchmark [WORKLOAD...] [--runs N] [--engines A,B] [--scale F] [--work DIR]
                             [--queries A,B] [--baseline LAUNCHER]
               bin/benchmark kernels [PATTERN] [JMH OPTION...]
        workloads: %s
        engines: %s
        queries: %s"""
        .formatted(
            namesOf(Workload.values()),
            namesOf(BenchmarkEngine.values()),
            NexmarkQuery.all().stream().map(NexmarkQuery::name).collect(Collectors.joining(" ")));
  }

  private static String valueOf(String flag, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException("`" + flag + "` needs a value.");
    }
    return rest.next();
  }

  private static Path launcher(String name) {
    Path path = Path.of(name).toAbsolutePath();
    if (!Files.isRegularFile(path) || !Files.isExecutable(path)) {
      throw new IllegalArgumentException(
          "`--baseline` needs a launcher, such as another checkout's bin/segue, and "
              + path
              + " is not one.");
    }
    return path;
  }

  private static <E extends Enum<E>> E named(E[] choices, String name) {
    return Arrays.stream(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("`" + name + "` is not known."));
  }

  private static String namesOf(Enum<?>[] choices) {
    return Arrays.stream(choices)
        .map(Enum::name)
        .collect(Collectors.joining(" "))
        .toLowerCase(Locale.ROOT);
  }
}
