package dev.segue.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.segue.execution.query.MicroBatchEngine;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.planner.jobfile.JobLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queries give as streams, a few rows at a time, what they give as Spark's batch queries.
 */
class SameQueriesTest {
  private static final int QUERIES = Integer.getInteger("segue.queries", 30);
  private static final String COLUMNS = "id string, k string, v bigint, ts timestamp";
  private static final String TIERS = "k string, lo bigint, tier string";
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void start() throws IOException {
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.adaptive.enabled", "false")
            .config("spark.sql.codegen.wholeStage", "false")
            .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.warehouse.dir", folder + "/warehouse")
            .getOrCreate();
    table("history", COLUMNS, events("h", 0, 30));
    table("live", COLUMNS, events("l", 120, 20));
    table("payments", COLUMNS, events("p", 0, 50));
    table(
        "tiers",
        TIERS,
        Stream.of(
                "{'k': 'a', 'lo': 0, 'tier': 's'}",
                "{'k': 'a', 'lo': 50, 'tier': 'l'}",
                "{'k': 'b', 'lo': 30, 'tier': 'm'}",
                "{'lo': 45, 'tier': 'n'}",
                "{'k': 'z', 'tier': 'z'}")
            .map(line -> line.replace('\'', '"'))
            .toList());
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  static LongStream seeds() {
    return LongStream.range(0, QUERIES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void giveTheSameRows(long seed) throws Exception {
    RandomQuery query = RandomQuery.draw(seed);
    List<JsonNode> expected = parse(spark.sql(query.forSpark()).toJSON().collectAsList());
    assertThat(onSegue(query, Files.createDirectory(folder.resolve("run" + seed))))
        .as(query.forSegue())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static Collection<JsonNode> onSegue(RandomQuery query, Path run) throws Exception {
    ObjectNode job =
        JSON.createObjectNode()
            .put("checkpoint", "checkpoint")
            .put("outputMode", query.key().isEmpty() ? "append" : "update");
    for (String stream : List.of("history", "live", "payments")) {
      if (query.forSegue().contains(stream)) {
        job.withObject("/streams/" + stream + "/json")
            .put("path", "../" + stream)
            .put("schema", COLUMNS)
            .put("maxRowsPerTrigger", 12);
      }
    }
    job.withObject("/tables/tiers/json").put("path", "../tiers").put("schema", TIERS);
    job.withObject("/from").put("sql", query.forSegue());
    job.withObject("/to/json").put("path", "out");
    if (!query.key().isEmpty()) {
      job.withObject("/steps/changelog").put("column", "op");
    }
    RunningQuery running =
        new MicroBatchEngine()
            .start(
                new JobLoader(List.of("json"), Map.of(), warning -> {})
                    .load(
                        Files.writeString(run.resolve("job.json"), job.toString()),
                        JobLoader.Overrides.NONE),
                RunOptions.builder().threads(2).finish(true).build(),
                new QueryObserver() {});
    assertThat(running.awaitEnd(Duration.ofMinutes(2))).isTrue();
    assertThat(running.failure()).as(query.forSegue()).isEmpty();
    return finalRows(outputOf(run.resolve("out")), query.key());
  }

  private static Collection<JsonNode> finalRows(List<JsonNode> rows, List<String> key) {
    if (key.isEmpty()) {
      return rows;
    }
    Map<List<JsonNode>, JsonNode> table = new HashMap<>();
    for (JsonNode change : rows) {
      boolean isPut = ((ObjectNode) change).remove("op").asText().equals("put");
      table.compute(
          key.stream().map(change::path).toList(), (unused, old) -> isPut ? change : null);
    }
    return table.values();
  }

  private static List<JsonNode> outputOf(Path out) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(Files.createDirectories(out))) {
      for (Path file :
          files
              .filter(path -> path.getFileName().toString().startsWith("part"))
              .sorted()
              .toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return parse(lines);
  }

  private static List<JsonNode> parse(List<String> lines) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    for (String line : lines) {
      rows.add(JSON.readTree(line));
    }
    return rows;
  }

  /** Rows a little out of order, with null keys, null values and equal times. */
  private static List<String> events(String prefix, int firstSecond, int count) {
    RandomGenerator random = new SplittableRandom(prefix.hashCode());
    return IntStream.range(0, count)
        .mapToObj(
            index ->
                JSON.createObjectNode()
                    .put("id", prefix + index)
                    .put(
                        "k",
                        random.nextInt(6) == 0
                            ? null
                            : String.valueOf("abc".charAt(random.nextInt(3))))
                    .put("v", random.nextInt(8) == 0 ? null : (Integer) random.nextInt(100))
                    .put(
                        "ts",
                        Instant.parse("2025-01-01T00:00:00Z")
                            .plusSeconds(firstSecond + 4L * index + random.nextInt(8))
                            .toString())
                    .toString())
        .toList();
  }

  private static void table(String name, String columns, List<String> lines) throws IOException {
    Path file =
        Files.write(Files.createDirectory(folder.resolve(name)).resolve("rows.json"), lines);
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    spark
        .createDataFrame(
            spark.read().schema(columns).json(file.toString()).collectAsList(),
            org.apache.spark.sql.types.StructType.fromDDL(columns))
        .createOrReplaceTempView(name);
  }
}
