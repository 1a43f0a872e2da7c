package dev.segue.examples;

import static dev.segue.api.Functions.sum;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.testkit.KafkaBroker;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.spi.ToolProvider;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class OrdersTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final Instant START =
      Instant.now().minus(Duration.ofHours(2)).truncatedTo(ChronoUnit.MINUTES);

  private final Session segue = Session.builder().build();

  @TempDir Path folder;

  /** Orders 2 and 3 are in the history too, and 5 is filtered out. */
  @BeforeAll
  static void fillTopic() {
    KAFKA.createTopic(new NewTopic("orders", 1, (short) 1));
    KAFKA.send(List.of(order(2, 10, 1), order(3, 30, 1), order(4, 31, 1), order(5, 32, 0)));
  }

  @BeforeEach
  void writeHistory() throws IOException {
    Command.copyExample("orders", folder);
    MemoryStream.create(segue, "id int, ts timestamp, amount double")
        .addData(row(2, at(10), 1), row(3, at(30), 1))
        .writeStream()
        .option("checkpointLocation", folder.resolve("writing"))
        .trigger(Trigger.availableNow())
        .start(folder + "/archive")
        .awaitTermination();
  }

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void theProgramRuns() throws Exception {
    tool(
        "javac",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        folder.toString(),
        folder + "/Orders.java");
    tool("jar", "cf", folder + "/orders.jar", "-C", folder.toString(), "Orders.class");
    Command.segue(
        folder,
        "run",
        "--class",
        "Orders",
        "orders.jar",
        "archive",
        KAFKA.bootstrapServers(),
        "checkpoint",
        "out");
    expectEachOrderOnce();
  }

  @Test
  void theJobFileDoesTheSame() throws Exception {
    Command.segue(
        folder,
        "run",
        "job.yaml",
        "--param",
        "archive=archive",
        "--param",
        "kafka=" + KAFKA.bootstrapServers());
    expectEachOrderOnce();
  }

  @Test
  void theShortestJobCopiesEachOrderOnce() throws Exception {
    Command.segue(folder, "run", onTheTestBroker("copy.yaml"), "--trigger", "availableNow");
    harness(segue.readStream().parquet(folder + "/out").select("id"))
        .runAll()
        .expect(row(2), row(3), row(4), row(5));
  }

  @Test
  void theHourlyJobCountsEachOrderOnce() throws Exception {
    Command.segue(folder, "run", onTheTestBroker("hourly.yaml"), "--finish");
    assertThat(segue.read().parquet(folder + "/out").agg(sum("orders")).collectAsList())
        .containsExactly(row(4L));
  }

  private Path onTheTestBroker(String name) throws IOException {
    Path job = folder.resolve(name);
    return Files.writeString(
        job, Files.readString(job).replace("localhost:9092", KAFKA.bootstrapServers()));
  }

  private void expectEachOrderOnce() {
    harness(segue.readStream().parquet(folder + "/out").select("id"))
        .runAll()
        .expect(row(2), row(3), row(4));
  }

  private static void tool(String name, String... arguments) {
    StringWriter said = new StringWriter();
    int status =
        ToolProvider.findFirst(name)
            .orElseThrow()
            .run(new PrintWriter(said), new PrintWriter(said), arguments);
    assertThat(status).as(said::toString).isZero();
  }

  private static Instant at(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  private static ProducerRecord<byte[], byte[]> order(int id, int minute, int amount) {
    String json = "{\"id\": %d, \"ts\": \"%s\", \"amount\": %d}".formatted(id, at(minute), amount);
    return new ProducerRecord<>("orders", 0, at(minute).toEpochMilli(), null, json.getBytes(UTF_8));
  }
}
