package dev.segue.integration.ordered;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares {@code asOfJoin} with a search through each key's versions. */
class AsOfPropertyTest {
  @ParameterizedTest
  @CsvSource({
    "1, 600, 2, 200, 1",
    "2, 600, 1, 2000, 4",
    "3, 2000, 3, 30, 1",
    "4, 300, 1, 300, 1",
    "5, 100000, 20000, 100000, 20000"
  })
  void eachRowGetsTheVersionOfItsTime(
      long seed, int rowCount, int rowsASecond, int versionCount, int versionsASecond) {
    try (Feed feed = new Feed(seed)) {
      boolean isLeft = seed % 2 == 0;
      List<Feed.Event> rows = feed.draw(rowCount, rowsASecond);
      List<Feed.Event> versions = feed.draw(versionCount, versionsASecond);
      Map<String, NavigableMap<Long, Feed.Event>> byKey = new HashMap<>();
      for (Feed.Event version : versions) {
        if (version.key() != null) {
          byKey
              .computeIfAbsent(version.key(), unused -> new TreeMap<>())
              .put(version.time(), version);
        }
      }
      List<String> expected = new ArrayList<>();
      for (Feed.Event row : rows) {
        Map.Entry<Long, Feed.Event> match =
            byKey.getOrDefault(row.key(), new TreeMap<>()).floorEntry(row.time());
        if (match != null) {
          expected.add(Feed.line(row.id(), match.getValue().id(), match.getValue().value()));
        } else if (isLeft) {
          expected.add(Feed.line(row.id(), null, null));
        }
      }
      Dataset<Row> query =
          feed.stream(rows)
              .asOfJoin(
                  feed.stream(versions)
                      .selectExpr("k", "ts as since", "id as version", "v as rate"),
                  "k",
                  isLeft ? "left" : "inner")
              .select("id", "version", "rate");
      try (Harness harness = feed.play(query)) {
        Feed.expectLines(harness.output(), expected);
      }
    }
  }
}
