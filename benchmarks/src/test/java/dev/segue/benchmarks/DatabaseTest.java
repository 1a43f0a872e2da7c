package dev.segue.benchmarks;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void theCheckNoticesLostDoubledAndChangedRows(@TempDir Path folder) throws IOException {
    String input = EventSql.withRepeats(0, 1000);
    String right = "(SELECT DISTINCT * FROM " + input + ")";
    try (Database database = new Database(folder)) {
      Consumer<String> check =
          output -> database.requireDistinctRows(EventSql.COLUMNS, output, input);
      check.accept(right);
      assertThatThrownBy(() -> check.accept(input))
          .hasMessageStartingWith("1000 rows instead of 9");
      assertThatThrownBy(() -> check.accept(right + " LIMIT 900"))
          .hasMessageStartingWith("900 rows instead of");
      assertThatThrownBy(
              () -> check.accept("(SELECT * REPLACE (amount + 1 AS amount) FROM " + right + ")"))
          .hasMessage("the rows have wrong values");
    }
  }

  @Test
  void anAnswerCountsRepeatsAndIgnoresWidths(@TempDir Path folder) throws IOException {
    String query = "FROM (VALUES (1), (1), (2)) AS answer(n)";
    try (Database database = new Database(folder)) {
      database.requireAnswer("(SELECT unnest([2, 1, 1])::BIGINT AS n, 'put' AS op)", query);
      assertThatThrownBy(() -> database.requireAnswer("(SELECT unnest([1, 2]) AS n)", query))
          .hasMessage("2 rows instead of 3");
      assertThatThrownBy(() -> database.requireAnswer("(SELECT unnest([1, 2, 2]) AS n)", query))
          .hasMessage("the rows have wrong values");
    }
  }
}
