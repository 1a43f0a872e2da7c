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
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test Spark with both formats, and Segue's launcher. {@code -Dkills} sets how often a
 * run is killed.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
abstract class LakeTestBase {
  static final int KILLS = Integer.getInteger("kills", 3);
  static final int FILES_PER_RUN = 5;
  static final String LAUNCHER =
      System.getProperty("launcher", System.getProperty("segue.root") + "/bin/segue");
  static final String PYTHON = System.getProperty("python", "python3");
  private static final int KILLED = 137;

  @TempDir static Path warehouse;
  static SparkSession spark;

  final Random random = new Random(17);
  @TempDir Path folder;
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
            .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
            .config("spark.sql.warehouse.dir", warehouse + "/spark")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension")
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", warehouse.toString())
            .config("spark.sql.catalog.lake.cache-enabled", false)
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.databricks.delta.snapshotPartitions", 1)
            .config("spark.databricks.delta.retentionDurationCheck.enabled", false)
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  /**
   * Adds files of {@code id, k, ts}, and notes their rows: all of them, and each key's last unless
   * its id is a multiple of five.
   */
  void addInput(int count, List<String> appended, Map<Integer, String> last) throws IOException {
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
  void killAfterSomeCommits(Callable<Object> version) throws Exception {
    Object before = version.call();
    Process process = start(LAUNCHER, "run", "job.yaml");
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> !process.isAlive() || !version.call().equals(before));
      process.waitFor(random.nextInt(700), TimeUnit.MILLISECONDS);
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("err"))).isEqualTo(KILLED);
  }

  /** Checks the {@code id} and {@code k} of the rows that Segue reads from a table. */
  void assertSegueReads(String format, String table, Collection<String> expected) throws Exception {
    Files.writeString(
        folder.resolve("read.yaml"),
        "from: {%s: {path: '%s/db/%s'}}\nto: {json: {path: %3$s}}\ncheckpoint: %3$s-read\n"
            .formatted(format, warehouse, table));
    run(LAUNCHER, "run", "read.yaml", "--trigger", "availableNow");
    assertSameRows(
        "Segue, " + table,
        rows("SELECT id, k FROM json.`" + folder.resolve(table) + "`"),
        expected);
  }

  static void assertSameRows(String reader, List<String> read, Collection<String> expected) {
    assertThat(read.stream().sorted().toList())
        .as(reader)
        .isEqualTo(expected.stream().sorted().toList());
  }

  static List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream().map((Row row) -> row.mkString("|")).toList();
  }

  /** What a script among the resources prints of some columns of a table. */
  List<String> readWith(String python, String script, String table, String columns)
      throws Exception {
    return run(
        python,
        Path.of(getClass().getResource("/" + script).toURI()).toString(),
        warehouse + "/db/" + table,
        columns);
  }

  List<String> run(String... command) throws Exception {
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
