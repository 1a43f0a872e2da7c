package dev.segue.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark and deltalake read what Segue wrote, and Segue what Spark wrote. */
class DeltaLakeTest extends LakeTestBase {
  private static final String DELTALAKE_PYTHON = System.getProperty("deltalake.python", PYTHON);

  /**
   * One query appends every input row to a table of its own, and to one of Spark's with many
   * features.
   */
  @Test
  void everyRowIsThereOnceAfterKillsAndSparksUpkeep() throws Exception {
    spark.sql(
        """
        CREATE TABLE %s (id bigint, k int, ts timestamp) USING delta CLUSTER BY (id) TBLPROPERTIES (
          'delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true',
          'delta.enableInCommitTimestamps' = 'true', 'delta.checkpointPolicy' = 'v2')
        """
            .formatted(nameOf("featured")));
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        streams:
          all: {json: {path: in, schema: 'id bigint, k int, ts timestamp', maxFilesPerTrigger: 1}}
        outputs:
          plain:
            from: {stream: all}
            steps: [{withColumn: {even: id %% 2 = 0}}]
            to: {delta: {path: '%1$s/db/plain', partitionBy: [even]}}
          featured: {from: {stream: all}, to: {delta: {path: '%1$s/db/featured', publishEvery: 300ms}}}
        checkpoint: checkpoint
        """
            .formatted(warehouse));
    List<String> written = new ArrayList<>();
    Map<String, List<String>> inserted =
        Map.of("plain", new ArrayList<>(), "featured", new ArrayList<>());
    addInput(1, written, new HashMap<>());
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");
    spark.sql("DELETE FROM %s WHERE id = 0".formatted(nameOf("featured")));
    inserted.get("plain").add(written.remove(0));

    for (int kill = 1; kill <= KILLS; kill++) {
      addInput(FILES_PER_RUN, written, new HashMap<>());
      killAfterSomeCommits(() -> newestCommitOf("plain"));
      // Spark takes far longer than a run, so after the first kills it has every fifth turn.
      if (kill <= 2 || kill % 5 == 0) {
        String table = kill % 2 == 0 ? "featured" : "plain";
        spark.sql("INSERT INTO %s (id, k) VALUES (%d, %2$d)".formatted(nameOf(table), -kill));
        inserted.get(table).add(-kill + "|" + -kill);
        spark.sql("OPTIMIZE " + nameOf(table));
        spark.sql("VACUUM %s RETAIN 0 HOURS".formatted(nameOf(table)));
      }
    }
    addInput(FILES_PER_RUN, written, new HashMap<>());
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    for (String table : inserted.keySet()) {
      List<String> expected = new ArrayList<>(written);
      expected.addAll(inserted.get(table));
      assertSameRows("Spark, " + table, rows("SELECT id, k FROM " + nameOf(table)), expected);
      assertSameRows("deltalake, " + table, deltalake(table, "id, k"), expected);
      assertSegueReads("delta", table, expected);
    }
    assertThat(
            rows("SELECT count(*) - count(DISTINCT _metadata.row_id) FROM " + nameOf("featured")))
        .containsExactly("0");
  }

  @Test
  void sparkFindsEveryTypeByItsPartitionAndStatistics() throws Exception {
    String schema =
        "id tinyint, f float, d double, small decimal(5,2), wide decimal(25,4), ok boolean, raw binary, day date, ts timestamp, wall timestamp_ntz, name string, who struct<tags: array<int>, m: map<string, struct<x: int>>>";
    Path in =
        Files.write(
            folder.resolve("in.json"),
            List.of(
                """
        {"id": 1, "f": 1.1, "d": "NaN", "small": -1.25, "wide": -123456789012345678901.2345, "ok": true, "raw": "AP8=", "day": "1969-12-31", "ts": "2025-01-01T00:00:00.000001Z", \
        "wall": "2025-01-01T10:00:00.000999", "name": "Zoë a/b%41", "who": {"tags": [1, null], "m": {"a": {"x": 1}}}}""",
                "{\"id\": 2, \"d\": 1}"));
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        streams:
          all: {json: {path: in.json, schema: '%1$s'}}
        outputs:
          stored: {from: {stream: all}, to: {delta: {path: '%2$s/db/stored'}}}
          parted: {from: {stream: all}, to: {delta: {path: '%2$s/db/parted', partitionBy: [f, small, ok, day, ts, wall, name]}}}
        checkpoint: checkpoint
        """
            .formatted(schema, warehouse));
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    String asJson =
        """
        SELECT to_json(struct(*)) FROM %s WHERE id = 2 OR (d > 2 AND f = 1.1f AND wide < 0 AND name > 'Zo'
          AND ts > timestamp '2025-01-01 00:00:00' AND wall > timestamp_ntz '2025-01-01 10:00:00.0005') ORDER BY id
        """;
    spark.read().schema(schema).json(in.toString()).createOrReplaceTempView("given");
    for (String table : List.of("stored", "parted")) {
      assertThat(rows(asJson.formatted(nameOf(table))))
          .hasSize(2)
          .isEqualTo(rows(asJson.formatted("given")));
      assertThat(deltalake(table, "id, wide, name"))
          .containsExactlyInAnyOrder("1|-123456789012345678901.2345|Zoë a/b%41", "2|None|None");
    }
  }

  private List<String> deltalake(String table, String columns) throws Exception {
    return readWith(DELTALAKE_PYTHON, "read_delta.py", table, columns);
  }

  private static String nameOf(String table) {
    return "delta.`" + warehouse + "/db/" + table + "`";
  }

  private static String newestCommitOf(String table) {
    String[] commits =
        warehouse
            .resolve("db/" + table + "/_delta_log")
            .toFile()
            .list((log, name) -> name.matches("\\d+\\.json"));
    return Collections.max(List.of(commits));
  }
}
