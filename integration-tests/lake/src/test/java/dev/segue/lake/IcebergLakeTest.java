package dev.segue.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark and pyiceberg read what Segue wrote, and Segue what Spark wrote. {@code -Dkills} sets how
 * often a run is killed.
 */
class IcebergLakeTest {
  private static final int KILLS = Integer.getInteger("kills", 3);
  private static final int FILES_PER_RUN = 5;
  private static final String LAUNCHER =
      System.getProperty("launcher", System.getProperty("segue.root") + "/bin/segue");
  private static final String PYTHON = System.getProperty("python", "python3");
  private static final int KILLED = 137;

  @TempDir private static Path warehouse;
  private static SparkSession spark;

  private final Random random = new Random(17);
  @TempDir private Path folder;
  private int files;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.log.level", "ERROR")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.warehouse.dir", warehouse + "/spark")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", warehouse.toString())
            .config("spark.sql.catalog.lake.cache-enabled", false)
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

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
      killAfterSomeCommits();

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

  private void addInput(int count, List<String> appended, Map<Integer, String> last)
      throws IOException {
    for (int file = 0; file < count; file++) {
      List<String> lines = new ArrayList<>();
      for (int line = 0; line < 20; line++) {
        long id = 20L * files + line;
        int key = random.nextInt(300);
        lines.add(
            "{\"id\": %d, \"k\": %d, \"ts\": \"%s\"}"
                .formatted(id, key, Instant.EPOCH.plusSeconds(60 * id)));
        appended.add(id + "|" + key);
        last.compute(key, (same, old) -> id % 5 == 0 ? null : id + "|" + key);
      }
      Files.write(Files.createDirectories(folder.resolve("in")).resolve(files++ + ".json"), lines);
    }
  }

  /**
   * The run has no end, so the kill always finds it, and it has input left for a while after its
   * first commit.
   */
  private void killAfterSomeCommits() throws Exception {
    Path hint = warehouse.resolve("db/appended/metadata/version-hint.text");
    String before = Files.readString(hint);
    Process process = start(LAUNCHER, "run", "job.yaml");
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> !process.isAlive() || !Files.readString(hint).equals(before));
      process.waitFor(random.nextInt(700), TimeUnit.MILLISECONDS);
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("err"))).isEqualTo(KILLED);
  }

  private void assertAllRead(String table, Collection<String> expected) throws Exception {
    List<String> sorted = expected.stream().sorted().toList();
    assertThat(rows("SELECT id, k FROM lake.db." + table).stream().sorted())
        .as("Spark, " + table)
        .containsExactlyElementsOf(sorted);
    assertThat(pyiceberg(table, "id,k").stream().sorted())
        .as("pyiceberg, " + table)
        .containsExactlyElementsOf(sorted);

    Files.writeString(
        folder.resolve("read.yaml"),
        "from: {iceberg: {path: '%s/db/%s'}}\nto: {json: {path: %2$s}}\ncheckpoint: %2$s-read\n"
            .formatted(warehouse, table));
    run(LAUNCHER, "run", "read.yaml", "--trigger", "availableNow");
    assertThat(rows("SELECT id, k FROM json.`" + folder.resolve(table) + "`").stream().sorted())
        .as("Segue, " + table)
        .containsExactlyElementsOf(sorted);
  }

  private static List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream().map((Row row) -> row.mkString("|")).toList();
  }

  private List<String> pyiceberg(String table, String columns) throws Exception {
    return run(
        PYTHON,
        Path.of(getClass().getResource("/read.py").toURI()).toString(),
        warehouse + "/db/" + table,
        columns);
  }

  private List<String> run(String... command) throws Exception {
    assertThat(start(command).waitFor()).as(Files.readString(folder.resolve("err"))).isZero();
    return Files.readAllLines(folder.resolve("out"));
  }

  private Process start(String... command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectOutput(folder.resolve("out").toFile())
        .redirectError(folder.resolve("err").toFile())
        .start();
  }
}
