package dev.segue.benchmarks;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Wall seconds with a row for each query and a column for each engine, with ratios to the first.
 */
final class QueryTable {
  private static final String SEPARATOR = " on ";

  private final ResultTable results;
  private final Set<String> queries = new LinkedHashSet<>();
  private final List<String> engines;

  QueryTable(ResultTable results) {
    this.results = results;
    Set<String> columns = new LinkedHashSet<>();
    for (String trial : results.trials()) {
      String[] place = trial.split(SEPARATOR, 2);
      queries.add(place[0]);
      columns.add(place[1]);
    }
    engines = List.copyOf(columns);
  }

  /** Labels a trial with its place in the table. */
  static Trial inRow(String query, Trial trial) {
    return new Trial(trial.engine(), query + SEPARATOR + trial.label(), trial.body());
  }

  String toMarkdown() {
    StringBuilder text = new StringBuilder(row("wall, s", engine -> engine));
    text.append("|---".repeat(engines.size() + 1)).append("|\n");
    queries.forEach(query -> text.append(row(query, engine -> cell(query, engine))));
    return text.append(row("geometric mean", this::meanRatio)).toString();
  }

  private String row(String title, UnaryOperator<String> cell) {
    return Stream.concat(Stream.of(title), engines.stream().map(cell))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private String cell(String query, String engine) {
    return results
        .failure(query + SEPARATOR + engine)
        .orElseGet(() -> ResultTable.format(seconds(query, engine), ratio(query, engine)));
  }

  /** It covers the queries that both this engine and the first got right. */
  private String meanRatio(String engine) {
    DoubleSummaryStatistics logarithms =
        queries.stream()
            .mapToDouble(query -> Math.log(ratio(query, engine)))
            .filter(Double::isFinite)
            .summaryStatistics();
    return logarithms.getCount() == 0
        ? ""
        : String.format(
            Locale.ROOT, "%.2f× over %d", Math.exp(logarithms.getAverage()), logarithms.getCount());
  }

  private double ratio(String query, String engine) {
    String first = engines.get(0);
    return engine.equals(first) ? Double.NaN : seconds(query, engine) / seconds(query, first);
  }

  /** Not a number unless the trial ran and was right. */
  private double seconds(String query, String engine) {
    String trial = query + SEPARATOR + engine;
    return results.failure(trial).isPresent() ? Double.NaN : results.median(trial, Run.WALL);
  }
}
