package dev.segue.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The command line. */
record Options(
    List<Workload> workloads, int runs, Set<BenchmarkEngine> engines, double scale, Path work) {
  static Options parse(List<String> arguments) {
    List<Workload> workloads = new ArrayList<>();
    int runs = 3;
    Set<BenchmarkEngine> engines = EnumSet.allOf(BenchmarkEngine.class);
    double scale = 1;
    Path work = Path.of(System.getProperty("java.io.tmpdir"), "segue-benchmark");
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "--runs" -> runs = Integer.parseInt(valueOf(argument, rest));
        case "--scale" -> scale = Double.parseDouble(valueOf(argument, rest));
        case "--work" -> work = Path.of(valueOf(argument, rest));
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
    return new Options(workloads, runs, engines, scale, work.toAbsolutePath());
  }

  static String usage() {
    return """
        usage: bin/benchmark [WORKLOAD...] [--runs N] [--engines A,B] [--scale F] [--work DIR]
               bin/benchmark kernels [PATTERN] [JMH OPTION...]
        workloads: %s
        engines: %s"""
        .formatted(namesOf(Workload.values()), namesOf(BenchmarkEngine.values()));
  }

  private static String valueOf(String flag, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException("`" + flag + "` needs a value.");
    }
    return rest.next();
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
