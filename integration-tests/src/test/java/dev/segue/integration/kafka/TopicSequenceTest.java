package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.at;
import static dev.segue.integration.kafka.Events.ids;
import static dev.segue.integration.kafka.Events.keyed;
import static dev.segue.integration.kafka.Events.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.SequenceProgress;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.Harness;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicSequenceTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  @TempDir Path folder;
  private final String first = KAFKA.createTopic("first", 1);
  private final String second = KAFKA.createTopic("second", 1);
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
  void onlyTheActiveChildIsReadAndProgressShowsTheOthers() {
    KAFKA.send(first, 0, ids(0, 4));
    KAFKA.send(second, 0, ids(4, 8));

    queries.run(twoAtATime(first).followedBy(twoAtATime(second)));

    assertThat(queries.ids()).isEqualTo(range(0, 8));
    assertThat(queries.progress)
        .extracting(
            batch -> batch.sources()[0].numInputRows() + "+" + batch.sources()[1].numInputRows())
        .containsExactly("2+0", "2+0", "0+2", "0+2");
    assertThat(queries.progress.get(0).sequences()[0].children())
        .extracting(SequenceProgress.Child::state)
        .containsExactly("active", "waiting");
    assertThat(queries.progress.get(3).sequences()[0].children())
        .extracting(child -> child.state() + " " + child.rows())
        .containsExactly("drained 4", "active 4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInferredTypeChangesNoValueOfATopic(boolean isDebezium) throws Exception {
    String record = isDebezium ? "{'op': 'c', 'after': {'id': %s}}" : "{'id': %s}";
    DataStreamReader topic = queries.unparsed(KAFKA, first).option("startingOffsets", "earliest");
    if (isDebezium) {
      topic.option("format", "debezium").option("keys", "id");
    }
    Dataset<Row> stream = queries.history("{\"id\": 1}").load().followedBy(topic.load());
    KAFKA.send(first, 0, record.formatted("'2'").replace('\'', '"'));
    queries.run(stream);
    KAFKA.send(first, 0, record.formatted("'007'").replace('\'', '"'));

    assertThatThrownBy(() -> queries.run(stream))
        .hasMessageContainingAll("007", "inferred", "`schema`");
    assertThat(queries.ids()).containsExactly(1L, 2L);
  }

  @Test
  void aDeclaredTypeConvertsTheValuesOfATopicThatInheritsIt() throws Exception {
    KAFKA.send(first, 0, "{\"id\": \"007\"}");

    queries.run(
        queries
            .history("{\"id\": 1}")
            .schema("id int")
            .load()
            .followedBy(queries.unparsed(KAFKA, first).load()));

    assertThat(queries.ids()).containsExactly(1, 7);
  }

  @Test
  void stateCarriesFromTopicToTopicIntoParquet() throws Exception {
    KAFKA.send(IntStream.range(0, 6).mapToObj(id -> at(first, 0, id, id)).toList());
    KAFKA.send(IntStream.range(3, 9).mapToObj(id -> at(second, 0, id, id)).toList());
    Dataset<Row> unique =
        twoAtATime(first)
            .followedBy(twoAtATime(second))
            .withWatermark("ts", "1 minute")
            .dropDuplicatesWithinWatermark("id");

    queries.run(queries.writer(unique).format("parquet").option("path", folder + "/out"));

    assertThat(Outputs.idsInParquet(folder.resolve("out"))).isEqualTo(range(0, 9));
    assertThat(queries.lateRows()).isZero();
  }

  @Test
  void aUnionIsReadTogetherAndItsSuccessorStrictlyAfter() {
    String third = KAFKA.createTopic("third", 1);
    KAFKA.send(first, 0, ids(0, 6));
    KAFKA.send(second, 0, ids(6, 9));
    KAFKA.send(third, 0, ids(9, 12));

    queries.run(twoAtATime(first).union(twoAtATime(second)).followedBy(twoAtATime(third)));

    assertThat(queries.batches)
        .extracting(rows -> rows.stream().map(row -> row.getInt("id")).toList())
        .containsExactly(
            List.of(0, 1, 6, 7), List.of(2, 3, 8), List.of(4, 5), List.of(9, 10), List.of(11));
  }

  @Test
  void aChildThatEndsInMarkersAndAnAbortedRangeDrains() {
    try (KafkaProducer<byte[], byte[]> producer = KAFKA.transactionalProducer()) {
      Events.begin(producer, first, ids(0, 2));
      producer.commitTransaction();
      Events.begin(producer, first, ids(100, 105));
      producer.abortTransaction();
    }
    KAFKA.send(second, 0, ids(2, 4));

    queries.run(twoAtATime(first).followedBy(twoAtATime(second)));

    assertThat(queries.ids()).isEqualTo(range(0, 4));
  }

  @Test
  void aChildWhoseEndWasCompactedAwayDrains() throws Exception {
    String compacted = first + "-compacted";
    KAFKA.createTopic(
        new NewTopic(compacted, 1, (short) 1)
            .configs(
                Map.of(
                    "cleanup.policy",
                    "compact",
                    "segment.ms",
                    "1",
                    "min.cleanable.dirty.ratio",
                    "0")));
    KAFKA.send(
        IntStream.range(0, 10)
            .mapToObj(
                id -> keyed(compacted, id < 2 ? "kept" + id : "replaced" + id, ids(id, id + 1)[0]))
            .toList());
    KAFKA.send(second, 0, ids(2, 4));
    Dataset<Row> sequence = twoAtATime(compacted).followedBy(twoAtATime(second));
    try (Harness harness = Harness.harness(sequence.select("id"))) {
      harness.runBatch().expect(Row.of(0), Row.of(1)).stop();
      KAFKA.send(
          IntStream.range(2, 10)
              .mapToObj(id -> keyed(compacted, "replaced" + id, "{\"id\":-1}"))
              .toList());
      await()
          .atMost(Duration.ofSeconds(30))
          .until(
              () -> {
                KAFKA.send(List.of(keyed(compacted, "rolls the segment", "{\"id\":-1}")));
                return KAFKA.records(compacted).get(2).offset() >= 10;
              });

      harness.start().runAll().expect(Row.of(2), Row.of(3));
    }
  }

  @Test
  void aRestartBeforeAtAndAfterTheSeamChangesNothing() {
    KAFKA.send(first, 0, ids(0, 4));
    KAFKA.send(second, 0, ids(3, 7));

    try (Harness harness =
        Harness.harness(
            twoAtATime(first).followedBy(twoAtATime(second)).dropDuplicates("id").select("id"))) {
      harness.runBatch().expect(Row.of(0), Row.of(1)).stop();
      KAFKA.send(first, 0, ids(100, 102));
      harness.start().runBatch().expect(Row.of(2), Row.of(3)).stop();
      KAFKA.deleteTopic(first);
      harness
          .start()
          .runBatch()
          .expect(Row.of(4))
          .restart()
          .runBatch()
          .expect(Row.of(5), Row.of(6))
          .expectNoBatch();
    }
  }

  @Test
  void aChildWaitsForAnOpenTransactionWithoutBatchesAndAStopEndsTheWait() {
    KAFKA.send(second, 0, ids(2, 4));
    Dataset<Row> sequence = twoAtATime(first).followedBy(twoAtATime(second));
    try (KafkaProducer<byte[], byte[]> slow = KAFKA.transactionalProducer()) {
      Events.begin(slow, first, ids(0, 2));
      StreamingQuery waiting = queries.collecting(sequence).start();
      await()
          .during(Duration.ofSeconds(1))
          .until(() -> waiting.isActive() && queries.progress.isEmpty());
      waiting.stop();
      assertThat(waiting.exception()).isEmpty();

      queries.collecting(sequence).start();
      slow.commitTransaction();
      await().until(() -> queries.ids().equals(range(0, 4)));
    }
  }

  @Test
  void writesKeysAndTheTimeOfWriting() {
    KAFKA.send(List.of(at(first, 0, 7, 0)));
    long before = System.currentTimeMillis();

    queries.run(toSecond(twoAtATime(first)).option("key", "id + 1"));

    await()
        .untilAsserted(
            () ->
                assertThat(KAFKA.records(second))
                    .singleElement()
                    .satisfies(
                        record -> {
                          assertThat(record.key()).asString(UTF_8).isEqualTo("8");
                          assertThat(record.value()).asString(UTF_8).isEqualTo(Events.json(7, 0));
                          assertThat(record.timestamp()).isGreaterThanOrEqualTo(before);
                        }));
  }

  @Test
  void copiesRawRecordsWithTheirTombstones() {
    KAFKA.send(List.of(keyed(first, "a", "1"), keyed(first, "b", null)));
    Dataset<Row> raw =
        queries
            .session
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", KAFKA.bootstrapServers())
            .option("subscribe", first)
            .option("startingOffsets", "earliest")
            .load();

    queries.run(toSecond(raw).option("format", "raw").option("guarantee", "atLeastOnce"));

    assertThat(KAFKA.records(second))
        .extracting(record -> new String(record.key(), UTF_8) + Arrays.toString(record.value()))
        .containsExactly("a[49]", "bnull");
  }

  @Test
  void refusesCompleteOutput() {
    assertThatThrownBy(
            toSecond(twoAtATime(first).groupBy("id").count()).outputMode("complete")::start)
        .hasMessageContainingAll("complete", "outputMode: update");
  }

  private DataStreamWriter<Row> toSecond(Dataset<Row> stream) {
    return queries
        .writer(stream)
        .format("kafka")
        .option("bootstrapServers", KAFKA.bootstrapServers())
        .option("topic", second);
  }

  private Dataset<Row> twoAtATime(String topic) {
    return queries.topic(KAFKA, topic).option("maxOffsetsPerTrigger", 2).load();
  }
}
