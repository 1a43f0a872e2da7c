package dev.segue.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void showsMediansRatiosAndFailures() {
    ResultTable table = new ResultTable();
    for (double seconds : new double[] {9, 2.5, 1}) {
      table.add("Segue", Map.of("wall", seconds));
    }
    table.add("Flink", Map.of("wall", 10.0));
    table.add("Spark", Map.of());
    table.fail("Spark", "exit status 1");

    assertThat(table.passed()).isFalse();
    assertThat(table.toMarkdown().lines())
        .containsExactly(
            "| | wall | check |",
            "|---|---|---|",
            "| Segue | 2.50 | right |",
            "| Flink | 10 (4.00×) | right |",
            "| Spark |  | FAILED: exit status 1 |");
  }

  @Test
  void theGeometricMeanLeavesOutQueriesThatFailed() {
    ResultTable results = new ResultTable();
    results.add("q0 on Segue", Map.of(Run.WALL, 1.0));
    results.add("q0 on Flink", Map.of(Run.WALL, 2.0));
    results.add("q1 on Segue", Map.of(Run.WALL, 2.0));
    results.add("q1 on Flink", Map.of(Run.WALL, 16.0));
    results.add("q1 on DuckDB", Map.of(Run.WALL, 1.0));
    results.add("q2 on Segue", Map.of(Run.WALL, 0.1));
    results.add("q2 on Flink", Map.of(Run.WALL, 9.0));
    results.fail("q2 on Segue", "1 rows instead of 2");

    assertThat(new QueryTable(results).toMarkdown().lines())
        .containsExactly(
            "| wall, s | Segue | Flink | DuckDB |",
            "|---|---|---|---|",
            "| q0 | 1 | 2 (2.00×) |  |",
            "| q1 | 2 | 16 (8.00×) | 1 (0.50×) |",
            "| q2 | FAILED: 1 rows instead of 2 | 9 |  |",
            "| geometric mean |  | 4.00× over 2 | 0.50× over 1 |");
  }
}
