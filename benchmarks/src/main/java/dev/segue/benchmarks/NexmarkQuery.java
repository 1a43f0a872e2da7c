package dev.segue.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A query of {@code nexmark-queries.sql}. There a heading names it, its text follows, and then
 * comes a text for each engine whose dialect differs, under a line such as {@code -- on Flink}.
 *
 * @param key the columns by which a stream updates the result, or none if it only appends
 * @param dialects those other texts, by the engine's title
 */
record NexmarkQuery(String name, List<String> key, String sql, Map<String, String> dialects) {
  private static final Pattern QUERY =
      Pattern.compile("-- (q\\d+)(?:, keyed by ([^:]+))?:.*\n([^;]+);");
  private static final Pattern DIALECT = Pattern.compile("-- on (.+)\n([^;]+);");

  static List<NexmarkQuery> all() {
    return Database.script("nexmark-queries.sql")
        .transform(Pattern.compile("\n\n")::splitAsStream)
        .map(NexmarkQuery::parse)
        .toList();
  }

  static NexmarkQuery named(String name) {
    return all().stream()
        .filter(query -> query.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("`" + name + "` is not known."));
  }

  String sqlFor(BenchmarkEngine engine) {
    return dialects.getOrDefault(engine.title(), sql);
  }

  boolean reads(String table) {
    return Pattern.compile("(FROM|JOIN) " + table + "\\b").matcher(sql).find();
  }

  private static NexmarkQuery parse(String paragraph) {
    Matcher query = QUERY.matcher(paragraph);
    if (!query.lookingAt()) {
      throw new IllegalStateException("a query has no heading: " + paragraph);
    }
    return new NexmarkQuery(
        query.group(1),
        query.group(2) == null ? List.of() : List.of(query.group(2).split(", ")),
        query.group(3),
        DIALECT
            .matcher(paragraph)
            .results()
            .collect(Collectors.toMap(text -> text.group(1), text -> text.group(2))));
  }
}
