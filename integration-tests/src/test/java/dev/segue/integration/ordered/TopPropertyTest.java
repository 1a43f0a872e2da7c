package dev.segue.integration.ordered;

import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.Row;
import dev.segue.api.Top;
import dev.segue.testkit.Harness;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Applies the changes that {@code top} gives, and compares the table with a ranking of all the
 * rows.
 */
class TopPropertyTest {
  private static final Comparator<Feed.Event> ORDER =
      Comparator.comparing(event -> event.value() == null ? 1 : -(event.value() / 10));

  @ParameterizedTest
  @CsvSource({
    "1, false, false",
    "4, false, false",
    "1, true, false",
    "30, true, false",
    "1, false, true",
    "5, false, true",
    "3, true, true"
  })
  void theChangesAddUpToTheRanking(int n, boolean keepsTies, boolean takesChanges) {
    try (Feed feed = new Feed(n)) {
      List<Feed.Event> events = feed.draw(1200, 1);
      Dataset<Row> input =
          feed.stream(Feed.Event.SCHEMA, events.stream().map(Feed.Event::row).toList());
      Collection<Feed.Event> live = events;
      if (takesChanges) {
        input =
            input
                .withColumn("account", Functions.expr("id % 60"))
                .step("latest", Map.of("keys", List.of("account"), "deleteWhen", "v < 100"));
        Map<Integer, Feed.Event> latest = new TreeMap<>();
        events.forEach(event -> latest.put(event.id() % 60, event));
        live =
            latest.values().stream()
                .filter(event -> event.value() == null || event.value() >= 100)
                .toList();
      }
      Top top = Top.of(n).per("k").orderBy("v div 10 desc");
      Dataset<Row> query =
          input
              .top(keepsTies ? top.withTies() : top)
              .step("changelog", Map.of("column", "op"))
              .selectExpr(
                  "op",
                  "k",
                  keepsTies ? "rank_position" : n == 1 ? "1" : "rank as place",
                  "rank",
                  "id");
      try (Harness harness = feed.play(query)) {
        Map<String, Row> table = new HashMap<>();
        for (Row change : harness.output()) {
          table.compute(
              Feed.line(change.get(1), change.get(2)),
              (key, old) -> "put".equals(change.get(0)) ? change : null);
        }
        Feed.expectLines(List.copyOf(table.values()), ranking(live, n, keepsTies));
      }
    }
  }

  private static List<String> ranking(Collection<Feed.Event> events, int n, boolean keepsTies) {
    List<String> lines = new ArrayList<>();
    for (List<Feed.Event> group :
        events.stream()
            .sorted(ORDER)
            .collect(Collectors.groupingBy(event -> String.valueOf(event.key())))
            .values()) {
      for (int index = 0; index < group.size(); index++) {
        Feed.Event row = group.get(index);
        long rank =
            1
                + (keepsTies
                    ? group.stream().filter(other -> ORDER.compare(other, row) < 0).count()
                    : index);
        if (rank <= n) {
          lines.add(Feed.line("put", row.key(), index + 1, rank, row.id()));
        }
      }
    }
    return lines;
  }
}
