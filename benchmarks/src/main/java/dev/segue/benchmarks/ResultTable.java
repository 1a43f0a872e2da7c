package dev.segue.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;

/** The medians of each trial's figures, with their ratios to the first trial's. */
final class ResultTable {
  private final Set<String> columns = new LinkedHashSet<>();
  private final Map<String, List<Map<String, Double>>> runs = new LinkedHashMap<>();
  private final Map<String, String> failures = new HashMap<>();

  void add(String trial, Map<String, Double> figures) {
    columns.addAll(figures.keySet());
    runs.computeIfAbsent(trial, unused -> new ArrayList<>()).add(figures);
  }

  void fail(String trial, String reason) {
    failures.put(trial, reason);
  }

  /** In the order of their first runs. */
  Set<String> trials() {
    return runs.keySet();
  }

  /** What the table says of a trial that failed. */
  Optional<String> failure(String trial) {
    return Optional.ofNullable(failures.get(trial)).map(reason -> "FAILED: " + reason);
  }

  boolean passed() {
    return failures.isEmpty();
  }

  String toMarkdown() {
    StringBuilder text = new StringBuilder("| |");
    columns.forEach(column -> text.append(' ').append(column).append(" |"));
    text.append(" check |\n").append("|---".repeat(columns.size() + 2)).append("|\n");
    for (String trial : runs.keySet()) {
      text.append("| ").append(trial);
      columns.forEach(column -> text.append(" | ").append(cell(trial, column)));
      text.append(" | ").append(failure(trial).orElse("right")).append(" |\n");
    }
    return text.toString();
  }

  /** Not a number if there are no values. */
  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  double median(String trial, String column) {
    return median(
        runs.getOrDefault(trial, List.of()).stream()
            .map(figures -> figures.get(column))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  /** A figure with its ratio. Either is left out if it is not a number. */
  static String format(double value, double ratio) {
    if (Double.isNaN(value)) {
      return "";
    }
    String figure =
        String.format(
            Locale.ROOT, value >= 100 || value == Math.rint(value) ? "%,.0f" : "%.2f", value);
    return Double.isFinite(ratio)
        ? String.format(Locale.ROOT, "%s (%.2f×)", figure, ratio)
        : figure;
  }

  private String cell(String trial, String column) {
    double value = median(trial, column);
    String first = runs.keySet().iterator().next();
    boolean comparable = !trial.equals(first) && !failures.containsKey(first);
    return format(value, comparable ? value / median(first, column) : Double.NaN);
  }
}
