package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.SinkDriver.rows;
import static dev.segue.integration.kafka.SinkDriver.rowsThen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.sink.Sink;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.TransactionListing;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SinkRecoveryTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("sink", 1);
  private final SinkDriver driver = new SinkDriver(KAFKA, topic);

  @AfterEach
  void close() {
    driver.close();
  }

  @Test
  void theDestinationTellsOneClusterFromAnother() throws IOException {
    assertThat(driver.start(-1).destination()).contains(topic, KAFKA.bootstrapServers());
  }

  @Test
  void theMarkerTellsWhetherTheBatchInDoubtWasCommitted() throws IOException {
    driver.start(-1);
    assertThat(driver.recover(0)).isFalse();

    driver.start(-1).commit(Sink.Commit.ofRows(0, rows(0, 3)));

    assertThat(driver.recover(0)).isTrue();
    assertThat(driver.recover(1)).isFalse();
    assertThat(KAFKA.readCommitted(topic)).containsExactly(ids(0, 3));
  }

  @Test
  void aNewRunAbortsAndFencesTheTransactionOfAnOldOne() throws IOException {
    Sink old = driver.start(-1);
    Runnable takeOver = () -> await().untilAsserted(() -> assertThat(driver.recover(0)).isFalse());

    assertThatThrownBy(() -> old.commit(Sink.Commit.ofRows(0, rowsThen(0, 3, takeOver))))
        .isInstanceOf(UnavailableException.class);
    driver.start(-1).commit(Sink.Commit.ofRows(0, rows(5, 7)));
    await().untilAsserted(() -> assertThat(KAFKA.readCommitted(topic)).containsExactly(ids(5, 7)));
  }

  @Test
  void anExpiredTransactionIsWrittenAgainAfterRecovery() throws IOException {
    // The first marker is stored without the short timeout.
    driver.start(-1);
    Sink slow = driver.with("kafka.transaction.timeout.ms", 300).start(-1);

    assertThatThrownBy(
            () ->
                slow.commit(
                    Sink.Commit.ofRows(
                        0, rowsThen(0, 3, () -> Events.awaitStableEnd(KAFKA, topic, 4)))))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("transaction.timeout.ms");
    assertThat(driver.with("kafka.transaction.timeout.ms", 60_000).recover(0)).isFalse();
    driver.start(-1).commit(Sink.Commit.ofRows(0, rows(0, 3)));
    await().untilAsserted(() -> assertThat(KAFKA.readCommitted(topic)).containsExactly(ids(0, 3)));
  }

  @Test
  void refusesAMarkerThatIsAheadOfTheCheckpoint() throws IOException {
    driver.start(6).commit(Sink.Commit.ofRows(7, rows(0, 1)));

    assertThatThrownBy(() -> driver.start(3))
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContainingAll("already has batch 7", "ends at batch 3");
  }

  @Test
  void refusesAnotherPrefixUntilTheBatchInDoubtIsSettled() throws IOException {
    driver.start(3).commit(Sink.Commit.ofRows(4, rows(0, 3)));

    assertThatThrownBy(() -> driver.with("idPrefix", "team").recover(4))
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContainingAll(
            "batch 4", "`segue-" + driver.queryId, "`idPrefix`", "atLeastOnce");

    assertThat(driver.with("idPrefix", "segue").recover(4)).isTrue();
    driver.with("idPrefix", "team").start(4);
    assertThat(driver.recover(5)).isFalse();
  }

  @Test
  void anEarlierPrefixDoesNotSettleABatchInDoubtByItsOldMarker() throws IOException {
    driver.start(2).commit(Sink.Commit.ofRows(3, rows(0, 3)));
    driver.with("idPrefix", "team").start(3).commit(Sink.Commit.ofRows(4, rows(3, 6)));

    assertThatThrownBy(() -> driver.with("idPrefix", "segue").recover(4))
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContainingAll("batch 4", "`team-" + driver.queryId, "run once as before");
    assertThat(driver.with("idPrefix", "team").recover(4)).isTrue();
  }

  @Test
  void aCopyThatWritesToAnotherTopicNeitherFencesTheOriginalNorMovesItsMarker() throws IOException {
    String other = KAFKA.createTopic("other", 1);
    Sink original = driver.start(-1);
    original.commit(Sink.Commit.ofRows(0, rows(0, 2)));
    driver.with("topic", other);
    // The copy was taken while batch 0 was in doubt, and starts during the original's next.
    Runnable runCopy =
        () ->
            await()
                .untilAsserted(
                    () -> {
                      assertThat(driver.recover(0)).isTrue();
                      driver.start(0).commit(Sink.Commit.ofRows(9, rows(7, 9)));
                    });

    original.commit(Sink.Commit.ofRows(1, rowsThen(2, 4, runCopy)));

    assertThatThrownBy(() -> driver.with("topic", topic).start(0))
        .hasMessageContaining("already has batch 1");
    original.commit(Sink.Commit.ofRows(2, rows(4, 5)));
    driver.start(2);
    assertThat(driver.recover(3)).isFalse();
    assertThat(KAFKA.readCommitted(topic)).containsExactly(ids(0, 5));
    assertThat(KAFKA.readCommitted(other)).containsExactly(ids(7, 9));
  }

  @Test
  void aBatchInDoubtForAnotherTopicIsSettledWhenItsTransactionEnds() throws Exception {
    Sink original = driver.start(-1);
    driver.with("topic", KAFKA.createTopic("other", 1));
    FutureTask<Boolean> recovery = new FutureTask<>(() -> driver.recover(0));
    Runnable recoverMeanwhile =
        () -> {
          new Thread(recovery).start();
          await().atMost(Duration.ofMinutes(1)).until(() -> !driver.warnings.isEmpty());
        };

    original.commit(Sink.Commit.ofRows(0, rowsThen(0, 2, recoverMeanwhile)));

    assertThat(recovery.get()).isTrue();
    assertThat(driver.warnings).singleElement().asString().contains("open transaction");
  }

  @Test
  void aBatchInDoubtWhoseMarkerIsGoneIsRefused() throws Exception {
    driver.start(-1).commit(Sink.Commit.ofRows(0, rows(0, 1)));
    driver.recover(0);
    KAFKA
        .admin()
        .deleteConsumerGroups(List.of("segue-" + driver.queryId + "-" + topic))
        .all()
        .get();

    assertThatThrownBy(() -> driver.recover(0))
        .hasMessageContainingAll("has no marker", "atLeastOnce");
  }

  @Test
  void theGroupAndTheTransactionalIdStartWithThePrefix() throws Exception {
    driver.with("idPrefix", "team").start(-1).commit(Sink.Commit.ofRows(0, rows(0, 1)));

    assertThat(KAFKA.admin().listTransactions().all().get())
        .extracting(TransactionListing::transactionalId)
        .contains("team-" + driver.queryId + "-" + topic);
    assertThat(KAFKA.admin().listGroups().all().get())
        .extracting(GroupListing::groupId)
        .contains("team-" + driver.queryId + "-" + topic);
  }

  @Test
  void atLeastOnceNeedsNoTransactionAndAsksForAReplay() throws IOException {
    Sink sink = driver.with("guarantee", "atLeastOnce").start(-1);
    sink.commit(Sink.Commit.ofRows(0, rows(0, 2)));

    assertThat(sink.recovery()).isEqualTo(Sink.Recovery.REPEAT);
    assertThat(KAFKA.readCommitted(topic)).containsExactly(ids(0, 2));
  }

  @Test
  void aRecordThatIsTooLargeIsAClearError() {
    driver.with("kafka.max.request.size", 10);

    for (String guarantee : List.of("exactlyOnce", "atLeastOnce")) {
      assertThatThrownBy(
              () ->
                  driver
                      .with("guarantee", guarantee)
                      .start(-1)
                      .commit(Sink.Commit.ofRows(0, rows(0, 1))))
          .isExactlyInstanceOf(SegueException.class)
          .hasMessageContainingAll(topic, "8 bytes is too large", "max.request.size");
    }
  }

  @Test
  void refusesAMissingTopicAndRawRowsWithoutAValue() {
    assertThatThrownBy(() -> driver.with("topic", topic + "s").create().check(driver.queryId))
        .hasMessageContaining("there is no topic");
    assertThatThrownBy(driver.with("format", "raw")::create)
        .hasMessageContaining("needs a column `value`");
  }
}
