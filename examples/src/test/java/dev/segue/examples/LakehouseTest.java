package dev.segue.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;
import dev.segue.testkit.KafkaBroker;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the jobs of the lakehouse guide. Order {@code n} is worth {@code n}, and is in the partition
 * {@code n % 2}.
 */
class LakehouseTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("orders", 2);
  @TempDir private Path folder;

  @Test
  void countsEachOrderOnceAcrossTheTableAndTheTopic() throws Exception {
    Command.copyExample("lakehouse", folder);
    send(0, 1, 2, 4);
    run("archive.yaml");
    send(3, 5, 6);
    run("job.yaml");

    assertThat(Command.segue(folder, "status", "checkpoint/totals", "--json").replaceAll("\\s", ""))
        .contains("{\"name\":\"live\",\"state\":\"active\",\"rows\":3}");
    try (Session segue = Session.builder().build()) {
      segue
          .readStream()
          .format("iceberg")
          .load(folder.resolve("totals").toString())
          .writeStream()
          .format("memory")
          .queryName("totals")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
      assertThat(segue.table("totals").collectAsList())
          .containsExactlyInAnyOrder(
              Row.of("DE", 4L, new BigDecimal("12.00")), Row.of("FR", 3L, new BigDecimal("9.00")));
    }
  }

  private void send(int... orders) {
    for (int n : orders) {
      KAFKA.send(
          topic,
          n % 2,
          "{\"id\": %d, \"ts\": \"2025-01-0%dT12:00:00Z\", \"country\": \"%s\", \"amount\": %1$d}"
              .formatted(n, n + 1, n % 2 == 0 ? "DE" : "FR"));
    }
  }

  private void run(String job) throws Exception {
    Command.segue(
        folder,
        "run",
        job,
        "--trigger",
        "availableNow",
        "--param",
        "kafka=" + KAFKA.bootstrapServers(),
        "--param",
        "topic=" + topic);
  }
}
