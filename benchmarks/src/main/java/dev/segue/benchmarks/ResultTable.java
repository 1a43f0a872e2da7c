package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
      text.append(" | ")
          .append(failures.containsKey(trial) ? "FAILED: " + failures.get(trial) : "right")
          .append(" |\n");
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

  private String cell(String trial, String column) {
    double value = median(trial, column);
    if (Double.isNaN(value)) {
      return "";
    }
    String first = runs.keySet().iterator().next();
    double ratio = value / median(first, column);
    String figure =
        String.format(
            Locale.ROOT, value >= 100 || value == Math.rint(value) ? "%,.0f" : "%.2f", value);
    boolean comparable =
        !trial.equals(first) && !failures.containsKey(first) && Double.isFinite(ratio);
    return comparable ? String.format(Locale.ROOT, "%s (%.2f×)", figure, ratio) : figure;
  }

  private double median(String trial, String column) {
    return median(
        requireNonNull(runs.get(trial)).stream()
            .map(figures -> figures.get(column))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }
}
