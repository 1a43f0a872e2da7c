package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.START;
import static dev.segue.integration.kafka.Events.at;
import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.json;
import static dev.segue.integration.kafka.Events.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.DataStreamReader;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.SeamReport;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.Harness;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SeamTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  @TempDir Path folder;
  private final String topic = KAFKA.createTopic("live", 2);
  private Queries queries;

  @BeforeEach
  void open() {
    queries = new Queries(folder);
  }

  @AfterEach
  void close() {
    queries.close();
  }

  @Test
  void theSeamReportsTheCutAndWhereASilentPartitionStarts() throws IOException {
    KAFKA.send(
        List.of(at(topic, 1, 0, 0), at(topic, 0, 1, 10), at(topic, 0, 2, 20), at(topic, 0, 3, 30)));

    queries.run(cutByTime(json(0, 0), json(1, 10), json(2, 20)).followedBy(fromCut().load()));

    assertThat(queries.ids()).isEqualTo(range(0, 4));
    assertThat(queries.seams)
        .singleElement()
        .satisfies(
            seam -> {
              assertThat(seam.exports()).containsOnlyKeys("cut");
              assertThat(seam.starts())
                  .containsExactly(
                      new SeamReport.Start(
                          "topic " + topic + ", partition 0",
                          2,
                          Optional.of(START.plusSeconds(30))),
                      new SeamReport.Start(
                          "topic " + topic + ", partition 1", 1, Optional.empty()));
            });
  }

  @Test
  void recordsDeletedPastTheCutStopTheQueryOrAreKeptInItsStatus() throws IOException {
    KAFKA.send(List.of(at(topic, 0, 0, 10), at(topic, 0, 1, 20), at(topic, 0, 2, 30)));
    KAFKA.deleteRecordsBefore(topic, 0, 2);
    Dataset<Row> history = cutByTime(json(0, 10));

    assertThatThrownBy(() -> queries.run(history.followedBy(fromCut().load())))
        .hasMessageContainingAll(topic, "partition 0", "offsets 0 to 1", "onGap: warn");
    StreamingQuery lenient =
        queries.run(history.followedBy(fromCut().option("onGap", "warn").load()));

    assertThat(queries.ids()).containsExactly(0, 2);
    assertThat(lenient.status().gaps()).singleElement().asString().contains("offsets 0 to 1");
  }

  @Test
  void oneRowDated2099StopsTheQueryAtTheSeam() throws IOException {
    KAFKA.send(List.of(at(topic, 0, 2, 20)));
    Dataset<Row> history = cutByTime(json(0, 0), "{\"id\":1,\"ts\":\"2099-01-01T00:00:00Z\"}");

    assertThatThrownBy(() -> queries.run(history.followedBy(fromCut().load())))
        .hasMessageContainingAll("startingTimestamp", "2099-01-01", "future");
    assertThat(queries.ids()).doesNotContain(2);
  }

  @Test
  void anEmptyHistoryStartsTheTopicAtItsEarliest() throws IOException {
    KAFKA.send(topic, 0, ids(0, 2));

    queries.run(cutByTime().followedBy(fromCut().load()));

    assertThat(queries.ids()).containsExactly(0, 1);
  }

  @Test
  void latestIsFixedWhenTheQueryFirstStarts() throws IOException {
    KAFKA.send(topic, 0, ids(100, 102));
    Dataset<Row> history = queries.history(json(0, 0)).schema(Events.SCHEMA).load();

    try (Harness harness =
        Harness.harness(
            history
                .followedBy(queries.topic(KAFKA, topic).option("startingOffsets", "latest").load())
                .select("id"))) {
      harness.start().stop();
      KAFKA.send(topic, 0, ids(1, 2));
      harness.start().runAll().expect(Harness.row(0), Harness.row(1));
    }
  }

  @Test
  void aTopicRecreatedAndRefilledBeyondTheOldOffsetStopsTheQuery() {
    KAFKA.send(topic, 0, ids(0, 2));
    queries.run(queries.topic(KAFKA, topic).load());
    KAFKA.deleteTopic(topic);
    KAFKA.createTopic(new NewTopic(topic, 2, (short) 1));
    KAFKA.send(topic, 0, ids(2, 7));

    assertThatThrownBy(() -> queries.run(queries.topic(KAFKA, topic).load()))
        .hasMessageContainingAll(topic, "recreated");
    queries.run(queries.topic(KAFKA, topic).option("onGap", "warn").load());
    assertThat(queries.ids()).isEqualTo(range(0, 7));
  }

  @Test
  void aDeepBacklogBesideACurrentPartitionHasNoLateRow() {
    KAFKA.send(IntStream.range(0, 200).mapToObj(id -> at(topic, 0, id, id * 10L)).toList());
    KAFKA.send(IntStream.range(200, 203).mapToObj(id -> at(topic, 1, id, id * 10L)).toList());

    queries.run(deduplicated(20));

    assertThat(queries.ids()).containsExactlyInAnyOrderElementsOf(range(0, 203));
    assertThat(queries.lateRows()).isZero();
  }

  @Test
  void anEmptyPartitionHoldsNothingBack() {
    KAFKA.send(IntStream.range(0, 30).mapToObj(id -> at(topic, 0, id, id * 10L)).toList());

    StreamingQuery query = queries.run(deduplicated(10));

    assertThat(queries.progress.get(1).eventTime().get("watermark"))
        .satisfies(time -> assertThat(Instant.parse(time)).isAfter(START));
    assertThat(query.status().watermark()).contains(START.plusSeconds(289));
  }

  @Test
  void twoFilesThatShareABoundaryTimeLoseNothingWithADelayOfZero() throws IOException {
    DataStreamReader history =
        queries
            .history(json(0, 0), json(1, 10))
            .schema(Events.SCHEMA)
            .option("maxFilesPerTrigger", 1);
    Files.write(folder.resolve("history/b.json"), List.of(json(2, 10)));
    Files.write(folder.resolve("history/c.json"), List.of(json(3, 10), json(4, 20)));
    KAFKA.send(List.of(at(topic, 0, 5, 30)));

    queries.run(
        history
            .load()
            .followedBy(queries.topic(KAFKA, topic).load())
            .withWatermark("ts", "0 seconds")
            .dropDuplicatesWithinWatermark("id"));

    assertThat(queries.ids()).isEqualTo(range(0, 6));
  }

  private Dataset<Row> deduplicated(int limit) {
    return queries
        .topic(KAFKA, topic)
        .option("maxOffsetsPerTrigger", limit)
        .load()
        .withWatermark("ts", "1 second")
        .dropDuplicatesWithinWatermark("id");
  }

  private Dataset<Row> cutByTime(String... lines) throws IOException {
    return queries
        .history(lines)
        .schema(Events.SCHEMA)
        .load()
        .export("cut", "max(ts) + interval 1 second");
  }

  private DataStreamReader fromCut() {
    return queries.topic(KAFKA, topic).option("startingTimestamp", "$cut");
  }
}
