package dev.segue.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles one processor against Spark SQL and against Segue, with only its imports changed, and
 * runs both.
 */
class SameProcessorTest {
  private static final String SCHEMA = "card string, ts timestamp, shop string, amount long";
  private static final String DELAY = "20 seconds";

  private static final String SPARK_IMPORTS =
      """
      import org.apache.spark.api.java.function.MapFunction;
      import org.apache.spark.sql.*;
      import org.apache.spark.sql.streaming.*;
      import scala.Tuple2;
      import scala.collection.Iterator;
      import scala.jdk.javaapi.CollectionConverters;
      """;
  private static final String SEGUE_IMPORTS =
      """
      import dev.segue.api.*;
      import java.util.Iterator;
      """;

  /** The query, after the lines that make its session, which is {@code session}. */
  private static final String QUERY =
      """
      public class Query implements java.util.function.Consumer<String> {
        public void accept(String folder) {
          try (var session = %s) {
            session.readStream().schema("%s").option("maxFilesPerTrigger", 1).json(folder + "/../in")
                .withWatermark("ts", %s)
                .as(Encoders.bean(Spending.Payment.class))
                .groupByKey((MapFunction<Spending.Payment, String>) Spending.Payment::getCard, Encoders.STRING())
                .transformWithState(new Spending(), TimeMode.EventTime(), OutputMode.Append(), Encoders.bean(Spending.Report.class))
                .writeStream().format("json").option("checkpointLocation", folder + "/checkpoint")
                .trigger(Trigger.AvailableNow()).start(folder + "/out").awaitTermination();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        }
      }
      """;

  private static final String SPARK_SESSION =
      """
      SparkSession.builder().master("local[1]")
          .config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", "1")
          .config("spark.sql.warehouse.dir", folder + "/warehouse")
          .config("spark.sql.streaming.stateStore.providerClass", "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider")
          .getOrCreate()""";

  @TempDir Path folder;

  @Test
  void givesTheSameRows() throws Exception {
    writePayments();
    List<String> onSpark = run("spark", SPARK_IMPORTS, SPARK_SESSION, '"' + DELAY + '"');
    // Spark's watermark does not wait for unread files.
    String watermark = "Watermark.delay(\"" + DELAY + "\").hold(false)";
    List<String> onSegue =
        run("segue", SEGUE_IMPORTS, "Session.builder().threads(2).build()", watermark);
    List<String> onSparkRunner =
        run(
            "runner",
            SEGUE_IMPORTS,
            "Session.builder().master(\"local[2]\").stateStore(\"rocksdb\").build()",
            watermark);

    assertThat(onSpark)
        .anyMatch(row -> row.contains("rows"))
        .anyMatch(row -> row.contains("timer"))
        .hasSizeGreaterThan(50);
    assertThat(onSegue).isEqualTo(onSpark);
    assertThat(onSparkRunner).isEqualTo(onSpark);
  }

  /** Some of the payments are late. */
  private void writePayments() throws IOException {
    Random random = new Random(1);
    Instant start = Instant.parse("2025-01-01T00:00:00Z");
    Files.createDirectories(folder.resolve("in"));
    for (int file = 0; file < 6; file++) {
      List<String> lines = new ArrayList<>();
      while (lines.size() < 25) {

        lines.add(
            "{\"card\": \"c%d\", \"ts\": \"%s\", \"shop\": \"s%d\", \"amount\": %d}"
                .formatted(
                    random.nextInt(8),
                    start.plusSeconds(30L * file - random.nextInt(100)),
                    random.nextInt(4),
                    random.nextInt(100)));
      }
      Path written = Files.write(folder.resolve("in/" + file + ".json"), lines);
      Files.setLastModifiedTime(written, FileTime.from(start.plusSeconds(file)));
    }
  }

  @SuppressWarnings("unchecked")
  private List<String> run(String name, String imports, String session, String watermark)
      throws Exception {
    Path root = Files.createDirectories(folder.resolve(name));
    try (InputStream source = getClass().getResourceAsStream("Spending.java.txt")) {
      Files.writeString(
          root.resolve("Spending.java"), imports + new String(source.readAllBytes(), UTF_8));
    }
    Files.writeString(
        root.resolve("Query.java"), imports + QUERY.formatted(session, SCHEMA, watermark));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    root.resolve("Spending.java").toString(),
                    root.resolve("Query.java").toString()))
        .isZero();

    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {root.toUri().toURL()}, outer)) {
      Thread.currentThread().setContextClassLoader(loader);
      ((Consumer<String>) loader.loadClass("Query").getConstructor().newInstance())
          .accept(root.toString());
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(root.resolve("out"), "part-*.json")) {
      for (Path file : files) {
        rows.addAll(Files.readAllLines(file));
      }
    }
    return rows.stream().sorted().toList();
  }
}
