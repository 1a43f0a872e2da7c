package dev.segue.integration.api;

import static dev.segue.api.Functions.variable;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import dev.segue.testkit.KafkaBroker;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoopIntegrationTest extends SessionTestBase {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("amounts", 1);
  private final Dataset<Row> amounts =
      segue
          .readStream()
          .format("kafka")
          .option("bootstrapServers", KAFKA.bootstrapServers())
          .option("topic", topic)
          .schema("amount int")
          .load();

  @Test
  void aFilterUsesEachIterationsValue() {
    send(5, 15, 25);
    Loop sweep =
        Loop.over(rows -> rows.filter("amount > $i * 10").withColumn("round", variable("i")))
            .var("i", 0)
            .update("i", "$i + 1")
            .repeatWhile("$i < 3");
    harness(amounts.loop(sweep))
        .runAll()
        .expect(row(5, 0), row(15, 0), row(25, 0), row(15, 1), row(25, 1), row(25, 2));
  }

  @Test
  void aCarriedVariableSurvivesACrashBeforeTheCommit() {
    AtomicBoolean crashing = new AtomicBoolean();
    Dataset<Row> records =
        amounts
            .loop(
                Loop.over(rows -> rows.filter("amount > $best"))
                    .var("best", 0)
                    .update("best", "coalesce(max(amount), $best)")
                    .carry())
            .filter(
                row -> {
                  if (crashing.getAndSet(false)) {
                    throw new IllegalStateException("crash");
                  }
                  return true;
                });
    send(10);
    Harness harness = harness(records).runAll().expect(row(10)).stop();

    send(7, 30);
    crashing.set(true);
    harness
        .expectFailure("crash")
        .expect()
        .expectStatus(status -> assertThat(status.variables()).containsEntry("best", 10))
        .runAll()
        .expect(row(30))
        .stop();

    send(20, 31);
    harness.runAll().expect(row(31));
  }

  private void send(int... values) {
    KAFKA.send(
        topic,
        0,
        IntStream.of(values)
            .mapToObj(value -> "{\"amount\": " + value + "}")
            .toArray(String[]::new));
  }
}
