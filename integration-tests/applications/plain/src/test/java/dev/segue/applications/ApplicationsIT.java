package dev.segue.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.segue.api.AnalysisException;
import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.planner.context.Catalog;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/**
 * Segue as other people's builds get it: this project has only the bundle, the test kit and JUnit
 * 5.
 */
@Timeout(300)
class ApplicationsIT {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.dedicated();

  private static final Path ROOT = Path.of(System.getProperty("segue.root"));
  private static final Path MERGED_JAR =
      ROOT.resolve(
          "integration-tests/applications/plain/target/application-jar-with-dependencies.jar");
  private static final Path SPRING_JAR =
      ROOT.resolve("integration-tests/applications/spring-boot/target/application.jar");

  @TempDir static Path archive;
  @TempDir Path folder;

  /** The archive has orders 1 and 2, and the topic 1 to 4. */
  @BeforeAll
  static void writeOrders() throws IOException {
    KAFKA.createTopic(new NewTopic("orders", 1, (short) 1));
    try (KafkaProducer<byte[], byte[]> producer = KAFKA.transactionalProducer()) {
      producer.beginTransaction();
      for (int id = 1; id <= 4; id++) {
        producer.send(new ProducerRecord<>("orders", order(id).getBytes(UTF_8)));
      }
      producer.commitTransaction();
    }
    Path json = Files.write(archive.resolve("orders.json"), List.of(order(1), order(2)));
    try (Session segue = Session.builder().build()) {
      segue
          .readStream()
          .schema("id bigint, ts timestamp, amount double")
          .json(json.toString())
          .writeStream()
          .option("checkpointLocation", archive.resolve("checkpoint"))
          .trigger(Trigger.availableNow())
          .start(archive.resolve("parquet").toString())
          .awaitTermination();
    }
  }

  @Test
  void springBootRunsTheExampleWithItsOwnKafkaClient() throws Exception {
    try (ZipFile jar = new ZipFile(SPRING_JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.contains("/kafka-clients-3.9."));
    }
    String copy = KAFKA.createTopic("copy", 1);
    // The second run restores both checkpoints, and adds nothing.
    run(SPRING_JAR, copy);
    run(SPRING_JAR, copy);
    assertThat(writtenIds()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    assertThat(KAFKA.readCommitted(copy))
        .containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2}", "{\"id\":3}", "{\"id\":4}");
  }

  @Test
  void aMergedJarRunsTheExample() throws Exception {
    run(MERGED_JAR, "");
    assertThat(writtenIds()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
  }

  @Test
  void aMergedJarLosesNoService() throws IOException {
    // It finds resources in the jar alone, and classes here.
    try (URLClassLoader resources =
        new URLClassLoader(new URL[] {MERGED_JAR.toUri().toURL()}, null) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return Class.forName(name);
          }
        }) {
      List<String> all = namesIn(Catalog.load(getClass().getClassLoader()));
      assertThat(all).contains("sink kafka", "sink console", "source parquet", "step filter");
      assertThat(namesIn(Catalog.load(resources)))
          .containsExactlyInAnyOrderElementsOf(
              all.stream().filter(name -> !name.equals("source memoryStream")).toList());
    }
  }

  @Test
  void resolvesTheTestedVersionsAndItsOwnJunit() throws IOException {
    String pom = Files.readString(ROOT.resolve("pom.xml")).replaceAll("\\s", "");
    assertThat(pom)
        .contains("jackson-bom</artifactId><version>" + new JsonFactory().version() + "<")
        .contains("jackson-bom</artifactId><version>" + new ObjectMapper().version() + "<")
        .contains("<slf4j.version>" + Logger.class.getPackage().getImplementationVersion() + "<");
    assertThat(Test.class.getPackage().getImplementationVersion()).startsWith("5.");
  }

  @Test
  void namesTheArtifactThatIsMissing() {
    try (Session segue = Session.builder().stateStore("rocksdb").build()) {
      for (String format : List.of("delta", "iceberg")) {
        assertThatThrownBy(() -> segue.readStream().format(format).load("table").schema())
            .isInstanceOf(AnalysisException.class)
            .hasMessageContaining("`dev.segue:segue-" + format + "`");
      }
      assertThatThrownBy(() -> segue.readStream().parquet("hdfs:///orders").schema())
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("`dev.segue:segue-hadoop`");
      assertThatThrownBy(
              () ->
                  segue
                      .readStream()
                      .format("kafka")
                      .option("bootstrapServers", "127.0.0.1:1")
                      .option("topic", "orders")
                      .option("format", "protobuf")
                      .option("descriptor", "orders.desc")
                      .option("message", "Order")
                      .load()
                      .schema())
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("`dev.segue:segue-protobuf`");
      assertThatThrownBy(
              () ->
                  segue.readStream().format("rate").load().writeStream().format("console").start())
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("`dev.segue:segue-rocksdb`");
    }
  }

  private static String order(int id) {
    return "{\"id\": %d, \"ts\": \"2025-01-01T00:00:0%dZ\", \"amount\": 5}".formatted(id, id);
  }

  private static List<String> namesIn(Catalog catalog) {
    List<String> names = new ArrayList<>();
    catalog.steps().forEach(step -> names.add("step " + step.name()));
    catalog.sources().forEach(source -> names.add("source " + source.name()));
    catalog.sinks().forEach(sink -> names.add("sink " + sink.name()));
    return names;
  }

  private void run(Path jar, String copyTopic) throws Exception {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar.toString(),
                archive.resolve("parquet").toString(),
                KAFKA.bootstrapServers(),
                "checkpoint",
                "out",
                copyTopic)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      assertThat(status).as("%s", Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  private List<Long> writtenIds() {
    try (Session segue = Session.builder().build()) {
      segue
          .readStream()
          .parquet(folder.resolve("out").toString())
          .writeStream()
          .format("memory")
          .queryName("out")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
      return segue.table("out").stream().map(row -> row.getLong("id")).toList();
    }
  }
}
