package dev.segue.integration.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamReader;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries whose first batch is far more than a quota lets through. Short timeouts keep the waits
 * short.
 */
class QuotaTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int ROWS = 8000;
  private static final double BYTES_A_SECOND = 200_000;
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final String in = KAFKA.createTopic("in", 2);
  private final String client = "client-" + in;
  private final Map<String, Object> limited =
      Map.of("kafka.client.id", client, "kafka.request.timeout.ms", 1000);
  private Queries queries;

  @BeforeEach
  void open(@TempDir Path folder) {
    queries = new Queries(folder);
    for (int partition = 0; partition < 2; partition++) {
      KAFKA.send(
          in,
          partition,
          IntStream.range(partition * ROWS / 2, (partition + 1) * ROWS / 2)
              .mapToObj(id -> "{\"id\": " + id + ", \"text\": \"" + "x".repeat(1000) + "\"}")
              .toArray(String[]::new));
    }
  }

  @AfterEach
  void close() {
    queries.close();
  }

  @Test
  void aThrottledSourceCommitsSmallerBatches() throws Exception {
    limit("consumer_byte_rate", BYTES_A_SECOND);
    StreamingQuery query =
        queries
            .collecting(
                rows().options(limited).option("kafka.max.partition.fetch.bytes", 50_000).load())
            .option("retryFor", "0s")
            .start();

    await().atMost(PATIENCE).until(() -> !queries.warnings.isEmpty() || !query.isActive());
    limit("consumer_byte_rate", 1e12);
    query.processAllAvailable();

    assertThatItWasThrottled("reads of topic `" + in + "`");
    assertThat(queries.batches.get(0)).hasSizeLessThan(ROWS);
    assertThat(queries.ids()).hasSize(ROWS).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactlyOnce", "atLeastOnce"})
  void aThrottledSinkGoesOnWriting(String guarantee) throws Exception {
    String out = KAFKA.createTopic("out", 1);
    String expected =
        guarantee.equals("exactlyOnce") ? "Going on with batches of" : "is throttling";
    limit("producer_byte_rate", BYTES_A_SECOND);
    StreamingQuery query =
        queries
            .writer(rows().load())
            .format("kafka")
            .option("bootstrapServers", KAFKA.bootstrapServers())
            .option("topic", out)
            .option("guarantee", guarantee)
            .options(limited)
            .option("kafka.transaction.timeout.ms", 8000)
            .option("kafka.delivery.timeout.ms", 60_000)
            .start();

    await()
        .atMost(PATIENCE)
        .until(
            () ->
                queries.warnings.stream().anyMatch(warning -> warning.contains(expected))
                    || !query.isActive());
    limit("producer_byte_rate", 1e12);
    query.processAllAvailable();

    assertThatItWasThrottled("writes to topic `" + out + "`");
    assertThat(queries.progress.get(0).numInputRows() < ROWS)
        .as("its batches shrank")
        .isEqualTo(guarantee.equals("exactlyOnce"));
    await()
        .untilAsserted(
            () -> assertThat(Outputs.idsInTopic(KAFKA, out)).hasSize(ROWS).doesNotHaveDuplicates());
  }

  private DataStreamReader rows() {
    return queries.unparsed(KAFKA, in).schema("id int, text string");
  }

  private void assertThatItWasThrottled(String doing) {
    assertThat(queries.warnings)
        .anySatisfy(warning -> assertThat(warning).contains("is throttling " + doing));
  }

  private void limit(String quota, double rate) throws Exception {
    ClientQuotaEntity entity = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, client));
    KAFKA
        .admin()
        .alterClientQuotas(
            List.of(
                new ClientQuotaAlteration(
                    entity, List.of(new ClientQuotaAlteration.Op(quota, rate)))))
        .all()
        .get();
    await()
        .until(
            () ->
                Map.of(quota, rate)
                    .equals(
                        KAFKA
                            .admin()
                            .describeClientQuotas(ClientQuotaFilter.all())
                            .entities()
                            .get()
                            .get(entity)));
  }
}
