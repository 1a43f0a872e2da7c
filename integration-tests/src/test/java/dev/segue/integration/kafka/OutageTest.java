package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.sink.Sink;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Queries whose broker goes away. A short request timeout keeps the waits short. */
class OutageTest {
  @RegisterExtension static final KafkaBroker STEADY = KafkaBroker.shared();
  @RegisterExtension static final KafkaBroker FICKLE = KafkaBroker.dedicated();

  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Map<String, Object> IMPATIENT =
      Map.of(
          "kafka.default.api.timeout.ms",
          1000,
          "kafka.request.timeout.ms",
          1000,
          "kafka.max.block.ms",
          1000);

  @TempDir Path folder;
  private final String fickle = FICKLE.createTopic("fickle", 1);
  private final String steady = STEADY.createTopic("steady", 1);
  private Queries queries;

  @BeforeEach
  void open() {
    queries = new Queries(folder);
  }

  @AfterEach
  void close() {
    queries.close();
    FICKLE.start();
  }

  @Test
  void anOutageIsRetriedVisiblyAndLosesNothing() {
    String out = FICKLE.createTopic("out", 1);
    FICKLE.send(fickle, 0, ids(0, 5));
    StreamingQuery query =
        queries
            .writer(impatientSource())
            .format("kafka")
            .options(IMPATIENT)
            .option("bootstrapServers", FICKLE.bootstrapServers())
            .option("topic", out)
            .start();
    query.processAllAvailable();

    FICKLE.stop();
    awaitWarning();
    assertThat(query.status().isRetrying()).isTrue();
    FICKLE.start();
    await().atMost(PATIENCE).until(() -> !query.status().isRetrying());
    assertThat(query.status().lastError()).isPresent();
    FICKLE.send(fickle, 0, ids(5, 10));

    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(Outputs.idsInTopic(FICKLE, out)).isEqualTo(range(0, 10)));
    assertThat(query.isActive()).isTrue();
  }

  @Test
  void aStopEndsTheRetriesAndANewStartIsRefusedInTime() {
    StreamingQuery query = queries.collecting(impatientSource()).start();
    FICKLE.stop();
    awaitWarning();

    query.stop();

    assertThat(query.exception()).isEmpty();
    await()
        .atMost(ConnectorContext.CHECK_TIMEOUT)
        .untilAsserted(
            () ->
                assertThatThrownBy(queries.collecting(queries.topic(FICKLE, fickle).load())::start)
                    .hasMessageContainingAll(FICKLE.bootstrapServers(), "does not answer"));
  }

  @Test
  void theQueryFailsOnceItsTimeToRetryIsUsedUp() {
    StreamingQuery query = queries.collecting(impatientSource()).option("retryFor", "1s").start();
    FICKLE.stop();

    assertThatThrownBy(() -> query.awaitTermination(PATIENCE))
        .hasMessageContainingAll("does not answer", "retryFor");
  }

  @Test
  void aCommitWithoutAnAnswerIsAskedForAgain() throws Exception {
    try (SinkDriver driver = new SinkDriver(FICKLE, fickle).with("kafka.max.block.ms", 5000)) {
      Sink sink = driver.start(-1);
      FutureTask<Void> restart =
          new FutureTask<>(
              () -> {
                await().pollDelay(Duration.ofSeconds(5)).untilAsserted(FICKLE::start);
                return null;
              });

      sink.commit(
          Sink.Commit.ofRows(
              0,
              SinkDriver.rowsThen(
                  0,
                  3,
                  () -> {
                    FICKLE.stop();
                    new Thread(restart).start();
                  })));

      restart.get();
      assertThat(driver.recover(0)).isTrue();
      assertThat(FICKLE.readCommitted(fickle)).containsExactly(ids(0, 3));
    }
  }

  @Test
  void aBatchInDoubtIsNotWrittenAgainToAnEarlierCluster() throws Exception {
    try (SinkDriver driver = new SinkDriver(STEADY, steady)) {
      driver.start(-1);
      driver.with("bootstrapServers", FICKLE.bootstrapServers()).with("topic", fickle);
      driver.start(-1).commit(Sink.Commit.ofRows(0, SinkDriver.rows(0, 3)));
      driver.with("bootstrapServers", STEADY.bootstrapServers()).with("topic", steady);

      assertThatThrownBy(() -> driver.recover(0))
          .hasMessageContainingAll("batch 0", STEADY.bootstrapServers(), "the cluster has changed");
    }
  }

  @Test
  void aQueryMovesToASecondBrokerAndOutlivesTheFirst() {
    FICKLE.send(fickle, 0, ids(0, 3));
    Dataset<Row> old = queries.topic(FICKLE, fickle).load().name("old");
    queries.run(old.dropDuplicates("id"));
    FICKLE.send(fickle, 0, ids(3, 5));
    STEADY.send(steady, 0, ids(2, 7));
    Dataset<Row> moved =
        old.followedBy(queries.topic(STEADY, steady).load().name("new")).dropDuplicates("id");
    StreamingQuery query = queries.collecting(moved).start();
    query.processAllAvailable();

    FICKLE.stop();
    STEADY.send(steady, 0, ids(7, 8));
    query.processAllAvailable();
    query.stop();
    STEADY.send(steady, 0, ids(0, 9));
    queries.run(moved);

    assertThat(queries.ids()).isEqualTo(range(0, 9));
    assertThat(queries.warnings).noneMatch(warning -> warning.contains("does not answer"));
  }

  private Dataset<Row> impatientSource() {
    return queries.topic(FICKLE, fickle).options(IMPATIENT).load();
  }

  private void awaitWarning() {
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                queries.warnings.stream()
                    .anyMatch(warning -> warning.contains(FICKLE.bootstrapServers())));
  }
}
