package dev.segue.integration.kafka;

import static dev.segue.api.Functions.expr;
import static dev.segue.integration.kafka.Events.at;
import static dev.segue.integration.kafka.Events.json;
import static dev.segue.integration.kafka.Events.range;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.SeamReport;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.Harness;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The search for the history's end. Order {@code n} is at second {@code 4n}. */
class AfterHistoryTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int ORDERS = 6000;
  private static final List<Integer> ARCHIVED_UP_TO = List.of(3000, 2100, 2890);

  @TempDir Path folder;
  private final String topic = KAFKA.createTopic("orders", 3);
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
  void eachPartitionStartsAtTheFirstOrderThatTheArchiveLacks() throws IOException {
    SeamReport seam = seamOf(queries.run(unevenArchive().followedBy(afterHistory().load())));

    assertThat(sortedIds()).isEqualTo(range(0, ORDERS));
    assertThat(offsets(seam)).containsExactly(1001L, 700L, 963L);
    assertThat(seam.verified()).contains(true);
    assertThat(seam.matchBy()).containsExactly("id", "ts");
    assertThat(seam.overlap()).isZero();
  }

  @Test
  void aDeltaTableIsAHistoryUpToTheVersionOfTheFirstStart() throws IOException {
    String table = folder.resolve("table").toString();
    DataStreamWriter archiver =
        unevenArchive()
            .writeStream()
            .format("delta")
            .option("path", table)
            .option("checkpointLocation", folder.resolve("archived"));
    queries.run(archiver);
    Dataset stream =
        queries
            .session
            .readStream()
            .format("delta")
            .option("maxRowsPerTrigger", 1000)
            .load(table)
            .followedBy(afterHistory().load());

    SeamReport seam = seamOf(queries.run(stream));
    Files.writeString(folder.resolve("history/b.json"), json(ORDERS - 1, 4L * (ORDERS - 1)) + "\n");
    queries.run(archiver);
    queries.run(stream);

    assertThat(sortedIds()).isEqualTo(range(0, ORDERS));
    assertThat(offsets(seam)).containsExactly(1001L, 700L, 963L);
    assertThat(seam.verified()).contains(true);
  }

  @Test
  void aCutByTheGreatestTimeGoesBackForTheSlowerPartition() throws IOException {
    Dataset history = unevenArchive().export("cut", "max(ts) - interval 10 minutes");

    SeamReport seam = seamOf(queries.run(deduplicated(history.followedBy(fromCut()))));

    assertThat(sortedIds()).isEqualTo(range(0, ORDERS));
    assertThat(offsets(seam)).containsExactly(950L, 700L, 950L);
    assertThat(seam.startsBeforeCut()).containsExactly(entry(lane(1), 950L));
    assertThat(seam.lateSince()).contains(0L);
  }

  @Test
  void fromTheEarliestTheOverlapIsNeitherLateNorRejected() throws IOException {
    Dataset stream = deduplicated(unevenArchive().followedBy(live().load()));
    Path rejects = folder.resolve("rejects");

    SeamReport seam =
        seamOf(queries.run(queries.collecting(stream).option("rejects", rejects.toString())));

    assertThat(sortedIds()).isEqualTo(range(0, ORDERS));
    assertThat(offsets(seam)).containsExactly(0L, 0L, 0L);
    assertThat(seam.overlap()).isEqualTo(1001 + 700 + 963);
    assertThat(queries.lateRows()).isZero();
    assertThat(rejects.toFile().list((parent, name) -> name.contains(".json"))).isNullOrEmpty();
  }

  @Test
  void aJobWithoutWindowsTakesAllFromTheEarliestThoughRowsLookAlike() throws IOException {
    send(0, 1, 7, 2);

    queries.run(archive(1, 2).followedBy(live().load()));

    assertThat(queries.ids()).containsExactly(1, 2, 1, 7, 2);
  }

  @Test
  void aCutInTheFutureIsCorrected() throws IOException {
    send(0, 0, 1, 2);
    Dataset history =
        queries
            .history(json(0, 0), "{\"id\":9,\"ts\":\"2099-01-01T00:00:00Z\"}")
            .schema(Events.SCHEMA)
            .load()
            .export("cut", "max(ts)");

    queries.run(history.followedBy(fromCut()));

    assertThat(queries.ids()).containsExactly(0, 9, 1, 2);
  }

  @Test
  void aCutThatNoRecordConfirmsStandsUnverified() throws IOException {
    send(0, 1, 2, 6);

    SeamReport seam =
        seamOf(queries.run(archive(0, 5).export("cut", "max(ts)").followedBy(fromCut())));

    assertThat(queries.ids()).containsExactly(0, 5, 6);
    assertThat(seam.verified()).contains(false);
  }

  @Test
  void aConstantStartIsNotSearched() throws IOException {
    send(0, 0, 1, 2, 3);
    Dataset live = live().option("startingOffsets", "{\"" + topic + "\": {\"0\": 3}}").load();

    SeamReport seam = seamOf(queries.run(archive(0).followedBy(live)));

    assertThat(queries.ids()).containsExactly(0, 3);
    assertThat(seam.verified()).isEmpty();
  }

  @Test
  void aTopicThatSharesNothingStartsAtItsEarliest() throws IOException {
    send(0, 5, 6);

    queries.run(archive(0, 1).followedBy(afterHistory().load()));

    assertThat(queries.ids()).containsExactly(0, 1, 5, 6);
  }

  @Test
  void aPartitionThatRetentionHasTakenPastTheArchiveIsAGap() throws IOException {
    send(0, 0, 1, 2);
    send(1, 3, 4, 5);
    KAFKA.deleteRecordsBefore(topic, 0, 1);
    KAFKA.deleteRecordsBefore(topic, 1, 2);
    Dataset history = archive(0, 1, 3);

    assertThatThrownBy(() -> queries.run(history.followedBy(afterHistory().load())))
        .hasMessageContainingAll(lane(1), "offsets 0 to 1", "onGap: warn");
    StreamingQuery lenient =
        queries.run(history.followedBy(afterHistory().option("onGap", "warn").load()));

    assertThat(sortedIds()).containsExactly(0, 1, 2, 3, 5);
    assertThat(lenient.status().gaps()).singleElement().asString().contains(lane(1));
  }

  @Test
  void fromTheEarliestOnlyRecordsThatTheArchiveHasMayExpireMeanwhile() throws IOException {
    send(0, 0, 1, 2, 3);
    Dataset orders =
        queries
            .history(json(0, 0), json(1, 4))
            .schema(Events.SCHEMA)
            .option("maxRowsPerTrigger", 1)
            .load()
            .followedBy(live().load())
            .select("id");
    try (Harness inTime = Harness.harness(orders);
        Harness tooLate = Harness.harness(orders)) {
      inTime.runBatch().expect(Harness.row(0));
      tooLate.runBatch().expect(Harness.row(0));
      KAFKA.deleteRecordsBefore(topic, 0, 2);
      inTime.runAll().expect(Harness.row(1), Harness.row(2), Harness.row(3));
      KAFKA.deleteRecordsBefore(topic, 0, 3);
      assertThatThrownBy(tooLate::runAll).hasMessageContainingAll(lane(0), "offsets 0 to 2");
    }
  }

  @Test
  void theResultOutlivesTheArchivedRecordsAndFiles() throws IOException {
    send(0, 0, 1, 2, 3);
    Dataset history =
        queries
            .history(json(0, 0), json(1, 4))
            .schema(Events.SCHEMA)
            .option("maxRowsPerTrigger", 1)
            .load();
    try (Harness harness =
        Harness.harness(history.followedBy(afterHistory().load()).select("id"))) {
      harness.runBatch().expect(Harness.row(0)).stop();
      KAFKA.deleteRecordsBefore(topic, 0, 2);
      harness.start().runBatch().expect(Harness.row(1)).stop();
      Files.delete(folder.resolve("history/a.json"));
      harness.start().runAll().expect(Harness.row(2), Harness.row(3));
    }
  }

  @Test
  void aFileThatGrowsBeforeItsTurnMovesTheStartAsFarAsItWasRead() throws IOException {
    send(0, 0, 1, 2, 3, 4);
    DataStreamReader files = queries.history(json(0, 0)).schema(Events.SCHEMA);
    Path growing = Files.write(folder.resolve("history/b.json"), List.of(json(1, 4)));
    Dataset stream = files.option("maxFilesPerTrigger", 1).load().followedBy(afterHistory().load());

    queries.run(
        queries
            .writer(stream)
            .foreachBatch(
                (rows, batchId) -> {
                  queries.batches.add(rows.collectAsList());
                  if (batchId < 2) {
                    int next = (int) batchId + 2;
                    Files.write(growing, List.of(json(next, 4L * next)), StandardOpenOption.APPEND);
                  }
                }));

    assertThat(queries.batches).extracting(List::size).containsExactly(1, 2, 2);
    assertThat(queries.ids()).isEqualTo(range(0, 5));
  }

  @Test
  void aHoleStopsAJobWithoutDeduplicationBeforeItWritesAnything() throws IOException {
    send(0, 0, 1, 2, 3, 4, 5);
    Dataset stream = archive(0, 1, 3, 4).followedBy(afterHistory().load());

    assertThatThrownBy(() -> queries.run(stream))
        .hasMessageContainingAll(lane(0), "lacks offset 2, but has offsets 3, 4", "count twice");
    assertThat(queries.ids()).isEmpty();
    SeamReport seam = seamOf(queries.run(deduplicated(stream)));

    assertThat(sortedIds()).isEqualTo(range(0, 6));
    assertThat(seam.repeats()).isEqualTo(2);
  }

  @Test
  void aRecordThatTheChildDropsIsNotLacking() throws IOException {
    send(0, 0, 1, 2, 3, 4, 5, 6);

    queries.run(archive(0, 2).followedBy(afterHistory().load().filter("id % 2 = 0")));

    assertThat(queries.ids()).containsExactly(0, 2, 4, 6);
  }

  @Test
  void matchByLeavesOutAColumnThatDiffers() throws IOException {
    KAFKA.send(List.of(at(topic, 0, 0, 1), at(topic, 0, 1, 5), at(topic, 0, 2, 9)));

    queries.run(archive(0, 1).followedBy(afterHistory().option("matchBy", "id").load()));

    assertThat(queries.ids()).containsExactly(0, 1, 2);
  }

  @Test
  void columnsThatOneSideDoesNotStoreAreNotCompared() throws IOException {
    KAFKA.send(topic, 0, "{\"id\":0,\"device\":\"a\"}", "{\"id\":1,\"device\":\"b\"}");
    String schema = "id int, archiver string, device string";
    Dataset history = queries.history("{\"id\":0,\"archiver\":\"x\"}").schema(schema).load();

    StreamingQuery query =
        queries.run(
            history
                .withColumn("side", expr("'history'"))
                .followedBy(
                    afterHistory().schema(schema).load().withColumn("side", expr("'live'"))));

    assertThat(queries.ids()).containsExactly(0, 1);
    assertThat(seamOf(query).matchBy()).containsExactly("id");
  }

  @Test
  void aMalformedRecordJustAfterTheArchiveIsNotPassedOver() throws IOException {
    KAFKA.send(topic, 0, json(0, 0), "{bad", json(1, 4), "{worse", json(2, 8));
    Dataset stream = archive(0, 1).followedBy(afterHistory().load());

    assertThatThrownBy(() -> queries.run(stream)).hasMessageContaining("offset 3");
  }

  @Test
  void aHistoryMayBeSeveralChildrenThatInterleave() throws IOException {
    send(0, 0, 1, 2, 3, 4, 5);
    Path recent = Files.write(folder.resolve("recent.json"), List.of(json(1, 4), json(3, 12)));
    Dataset second = queries.session.readStream().schema(Events.SCHEMA).json(recent.toString());

    queries.run(archive(0, 2).followedBy(second).followedBy(afterHistory().load()));

    assertThat(queries.ids()).containsExactly(0, 2, 1, 3, 4, 5);
  }

  @Test
  void aMirroredTopicGoesOnWhereTheOriginalEnds() {
    String original = KAFKA.createTopic("original", 1);
    KAFKA.send(IntStream.range(0, 4).mapToObj(id -> at(original, 0, id, 4L * id)).toList());
    send(0, 0, 2, 4);
    send(1, 1, 3, 5);

    queries.run(queries.topic(KAFKA, original).load().followedBy(afterHistory().load()));

    assertThat(sortedIds()).isEqualTo(range(0, 6));
  }

  @Test
  void aTopicThatAnExportNamesIsSearchedAtTheSeam() throws IOException {
    send(0, 0, 1, 2);
    Dataset history = archive(0, 1).export("name", "max('" + topic + "')");

    queries.run(history.followedBy(afterHistory().option("topic", "$name").load()));

    assertThat(queries.ids()).containsExactly(0, 1, 2);
  }

  @Test
  void refusesWhatCannotBeSearched() throws IOException {
    Dataset history = archive(0);

    assertThatThrownBy(() -> queries.run(afterHistory().load()))
        .hasMessageContainingAll("afterHistory", "needs a history", "followedBy");
    assertThatThrownBy(
            () -> queries.run(history.followedBy(afterHistory().option("matchBy", "idd").load())))
        .hasMessageContainingAll("matchBy", "idd", "Did you mean `id`");
  }

  private Dataset unevenArchive() throws IOException {
    KAFKA.send(IntStream.range(0, ORDERS).mapToObj(id -> at(topic, id % 3, id, 4L * id)).toList());
    return archive(
        IntStream.range(0, ORDERS).filter(id -> id <= ARCHIVED_UP_TO.get(id % 3)).toArray());
  }

  private Dataset archive(int... ids) throws IOException {
    String[] lines = IntStream.of(ids).mapToObj(id -> json(id, 4L * id)).toArray(String[]::new);
    return queries.history(lines).schema(Events.SCHEMA).load();
  }

  private void send(int partition, int... ids) {
    KAFKA.send(IntStream.of(ids).mapToObj(id -> at(topic, partition, id, 4L * id)).toList());
  }

  private DataStreamReader live() {
    return queries.topic(KAFKA, topic).option("maxOffsetsPerTrigger", 1000);
  }

  private DataStreamReader afterHistory() {
    return live().option("startingOffsets", "afterHistory");
  }

  private Dataset fromCut() {
    return live().option("startingTimestamp", "$cut").load();
  }

  private String lane(int partition) {
    return "topic " + topic + ", partition " + partition;
  }

  private List<Object> sortedIds() {
    return queries.ids().stream().sorted().toList();
  }

  private static Dataset deduplicated(Dataset stream) {
    return stream.withWatermark("ts", "10 minutes").dropDuplicatesWithinWatermark("id");
  }

  private static SeamReport seamOf(StreamingQuery query) {
    return query.status().seams().get(0);
  }

  private static Stream<Long> offsets(SeamReport seam) {
    return seam.starts().stream().map(SeamReport.Start::offset);
  }
}
