package dev.segue.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark and pyiceberg read what Segue wrote, and Segue what Spark wrote. */
class IcebergLakeTest extends LakeTestBase {
  /**
   * One query appends every input row to one table, and keeps each key's last one in two others.
   */
  @Test
  void everyRowIsThereOnceAfterKillsAndSparksUpkeep() throws Exception {
    spark.sql(
        "CREATE TABLE lake.db.vectors (id bigint, k int, ts timestamp) USING iceberg PARTITIONED BY (bucket(2, id)) TBLPROPERTIES ('format-version' = '3')");
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        streams:
          all: {json: {path: in, schema: 'id bigint, k int, ts timestamp', maxFilesPerTrigger: 1}}
          last: {stream: all, steps: [{latest: {keys: [k], deleteWhen: id %% 5 = 0}}]}
        outputs:
          appended: {from: {stream: all}, to: {iceberg: {path: '%1$s/db/appended', partitionBy: [day(ts)]}}}
          positions: {from: {stream: last}, to: {iceberg: {path: '%1$s/db/positions'}}}
          vectors: {from: {stream: last}, to: {iceberg: {path: '%1$s/db/vectors', publishEvery: 300ms}}}
        checkpoint: checkpoint
        """
            .formatted(warehouse));
    List<String> appended = new ArrayList<>();
    Map<Integer, String> last = new HashMap<>();
    addInput(1, appended, last);
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    for (int kill = 1; kill <= KILLS; kill++) {
      addInput(FILES_PER_RUN, appended, last);
      killAfterSomeCommits(
          () -> Files.readString(warehouse.resolve("db/appended/metadata/version-hint.text")));

      spark.sql(
          "INSERT INTO lake.db.appended VALUES (%d, %1$d, timestamp '2025-01-01 00:00:00')"
              .formatted(-kill));
      for (String table : List.of("appended", kill % 2 == 0 ? "positions" : "vectors")) {
        if (random.nextBoolean()) {
          spark.sql(
              "CALL lake.system.rewrite_data_files(table => 'db.%s', options => map('rewrite-all', 'true'))"
                  .formatted(table));
        }
        if (kill == 2 || random.nextInt(3) == 0) {
          spark.sql(
              "CALL lake.system.expire_snapshots(table => 'db.%s', older_than => timestamp '2200-01-01 00:00:00', retain_last => 1)"
                  .formatted(table));
        }
      }
      appended.add(-kill + "|" + -kill);
    }
    addInput(FILES_PER_RUN, appended, last);
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    assertAllRead("appended", appended);
    assertAllRead("positions", last.values());
    assertAllRead("vectors", last.values());
  }

  @Test
  void sparkReadsEveryTypeAsItWasWritten() throws Exception {
    String schema =
        "id tinyint, f float, d double, small decimal(5,2), wide decimal(25,4), ok boolean, raw binary, day date, ts timestamp, wall timestamp_ntz, `a name` string, who struct<tags: array<int>, m: map<string, struct<x: int>>>";
    Files.write(
        Files.createDirectory(folder.resolve("in")).resolve("1.json"),
        List.of(
            """
        {"id": 1, "f": 1.5, "d": "NaN", "small": -1.25, "wide": -123456789012345678901.2345, "ok": true, "raw": "AP8=", "day": "1969-12-31", "ts": "2025-01-01T00:00:00.000001Z", \
        "wall": "2025-01-01T10:00:00", "a name": "Zoë", "who": {"tags": [1, null], "m": {"a": {"x": 1}}}}""",
            "{\"id\": 2, \"d\": 1}"));
    Files.writeString(
        folder.resolve("job.yaml"),
        "from: {json: {path: in, schema: '%s'}}\nto: {iceberg: {path: '%s/db/types', partitionBy: [ok, small, day, hour(wall)]}}\ncheckpoint: checkpoint\n"
            .formatted(schema, warehouse));
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    String asJson = "SELECT to_json(struct(*)) FROM %s WHERE isnan(d) OR id = 2 ORDER BY id";
    spark
        .read()
        .schema(schema)
        .json(folder.resolve("in").toString())
        .createOrReplaceTempView("given");
    assertThat(rows(asJson.formatted("lake.db.types")))
        .hasSize(2)
        .isEqualTo(rows(asJson.formatted("given")));
    assertThat(pyiceberg("types", "id,wide,a name"))
        .containsExactlyInAnyOrder("1|-123456789012345678901.2345|Zoë", "2|None|None");
  }

  @Test
  void rowsKeepTheirIdsWhenSegueCompactsThem() throws Exception {
    spark.sql(
        "CREATE TABLE lake.db.lineage (id bigint, k int, ts timestamp) USING iceberg TBLPROPERTIES ('format-version' = '3')");
    Files.writeString(
        folder.resolve("job.yaml"),
        "from: {json: {path: in, schema: 'id bigint, k int, ts timestamp', maxFilesPerTrigger: 1}}\nto: {iceberg: {path: '%s/db/lineage'}}\ncheckpoint: checkpoint\n"
            .formatted(warehouse));
    String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM lake.db.lineage";
    addInput(5, new ArrayList<>(), new HashMap<>());
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");
    List<String> before = rows(lineage);
    addInput(1, new ArrayList<>(), new HashMap<>());
    run(LAUNCHER, "run", "job.yaml", "--trigger", "availableNow");

    assertThat(rows("SELECT count(*) FROM lake.db.lineage.files")).containsExactly("1");
    assertThat(rows(lineage)).containsAll(before);
  }

  private void assertAllRead(String table, Collection<String> expected) throws Exception {
    assertSameRows("Spark, " + table, rows("SELECT id, k FROM lake.db." + table), expected);
    assertSameRows("pyiceberg, " + table, pyiceberg(table, "id,k"), expected);
    assertSegueReads("iceberg", table, expected);
  }

  private List<String> pyiceberg(String table, String columns) throws Exception {
    return readWith(PYTHON, "read_iceberg.py", table, columns);
  }
}
