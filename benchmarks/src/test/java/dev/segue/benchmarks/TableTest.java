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
}
