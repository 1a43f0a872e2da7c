package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.from_json;
import static dev.segue.api.Functions.max;
import static dev.segue.api.Functions.sum;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.SeamReport;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.api.StreamingQueryException;
import dev.segue.api.StreamingQueryListener;
import dev.segue.api.Trigger;
import dev.segue.testkit.KafkaBroker;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest extends SessionTestBase {

  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final MemoryStream input = stream("id int");

  @Test
  void foreachBatchGetsAFailedBatchAgainWithTheSameIdAndRows() {
    List<String> seen = new ArrayList<>();
    DataStreamWriter<Row> writer =
        input
            .writeStream()
            .option("checkpointLocation", path("checkpoint"))
            .trigger(Trigger.availableNow())
            .foreachBatch(
                (rows, batchId) -> {
                  seen.add(batchId + ": " + rows.collectAsList());
                  if (seen.size() == 1) {
                    throw new IOException("the store is full");
                  }
                });
    input.addData(row(1), row(2));
    StreamingQuery failed = writer.start();
    assertThatThrownBy(failed::awaitTermination)
        .isInstanceOf(StreamingQueryException.class)
        .hasMessageContaining("IOException: the store is full")
        .hasRootCauseInstanceOf(IOException.class);
    assertThat(failed.exception()).isPresent();
    assertThat(failed.isActive()).isFalse();

    input.addData(row(3));
    StreamingQuery resumed = writer.start();
    resumed.awaitTermination();
    assertThat(seen).containsExactly("0: [[1], [2]]", "0: [[1], [2]]", "1: [[3]]");
    assertThat(resumed.id()).isEqualTo(failed.id());
    assertThat(resumed.runId()).isNotEqualTo(failed.runId());
  }

  @Test
  void listenersHearOfStartProgressTheSeamAndTheEnd() {
    List<String> heard = new ArrayList<>();
    List<SeamReport> seams = new ArrayList<>();
    segue
        .streams()
        .addListener(
            new StreamingQueryListener() {
              @Override
              public void onQueryStarted(QueryStartedEvent event) {
                heard.add("start " + event.name());
              }

              @Override
              public void onQueryProgress(QueryProgressEvent event) {
                heard.add("batch " + event.progress().batchId());
                throw new IllegalStateException("this changes nothing");
              }

              @Override
              public void onSeam(SeamEvent event) {
                heard.add(event.seam().from() + " to " + event.seam().to());
              }

              @Override
              public void onCaughtUp(SeamEvent event) {
                seams.add(event.seam());
              }

              @Override
              public void onQueryTerminated(QueryTerminatedEvent event) {
                heard.add("end " + event.exception().orElse("well"));
              }
            });
    MemoryStream live = stream("id int").addData(row(2), row(3));
    input
        .addData(row(1), row(2))
        .name("history")
        .export("cut", max("id"))
        .followedBy(live.name("live"))
        .dropDuplicates("id")
        .writeStream()
        .format("memory")
        .queryName("ids")
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();

    assertThat(heard)
        .containsExactly("start ids", "batch 0", "history to live", "batch 1", "end well");
    assertThat(seams)
        .singleElement()
        .satisfies(
            seam -> {
              assertThat(seam.rows()).isEqualTo(2);
              assertThat(seam.exports()).containsEntry("cut", 2);
              assertThat(seam.duplicatesSince()).contains(1L);
              assertThat(seam.lateSince()).contains(0L);
            });
  }

  @Test
  void aSessionRunsSeveralQueriesAndLeavesNoThread() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    StreamingQuery odd = toMemory(input.filter("id % 2 = 1"), "odd").start();
    StreamingQuery total =
        toMemory(input.agg(sum("id")), "total")
            .outputMode("complete")
            .option("checkpointLocation", path("total"))
            .start();
    for (int id = 1; id <= 3; id++) {
      input.addData(row(id));
      odd.processAllAvailable();
      total.processAllAvailable();
    }
    assertThat(segue.table("odd")).containsExactly(row(1), row(3));
    assertThat(segue.table("total")).containsExactly(row(6L));
    assertThat(segue.table("total").columns()).containsExactly("sum(id)");
    assertThat(segue.streams().active()).containsExactly(odd, total);
    assertThat(odd.recentProgress()).hasSize(3);
    assertThat(odd.lastProgress().json()).contains("\"numInputRows\":1");
    assertThat(odd.status().json()).contains("\"isDataAvailable\":false", "\"batchId\":2");
    assertThat(odd.awaitTermination(1)).isFalse();

    segue.close();
    assertThat(odd.isActive()).isFalse();
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread) && thread.getName().startsWith("segue"))
        .isEmpty();
    assertThatThrownBy(toMemory(input, "late")::start)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void aMemoryTableGrowsOverRestartsAndStartsAnewWithoutACheckpoint() {
    DataStreamWriter<Row> durable =
        toMemory(input, "ids")
            .option("checkpointLocation", path("checkpoint"))
            .trigger(Trigger.availableNow());
    for (int id = 1; id <= 2; id++) {
      input.addData(row(id));
      durable.start().awaitTermination();
    }
    assertThat(segue.table("ids")).containsExactly(row(1), row(2));
    toMemory(input.filter("id = 2"), "ids")
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
    assertThat(segue.table("ids")).containsExactly(row(2));
  }

  @Test
  void aQueryCanBeStoppedFromItsOwnThread() {
    CompletableFuture<StreamingQuery> query = new CompletableFuture<>();
    query.complete(
        input
            .addData(row(1))
            .writeStream()
            .foreachBatch((rows, batchId) -> query.get().stop())
            .start());
    assertThat(segue.streams().awaitAnyTermination(30_000)).isTrue();
    assertThat(query.join().status().batchId()).isZero();
  }

  @Test
  void whatCannotRunIsRefusedAtTheStart() {
    toMemory(input, "taken").start();
    refused(toMemory(input, "taken"), "`taken` is active already");
    refused(input.writeStream().format("memory"), "queryName");
    refused(input.writeStream().format("json").option("path", path("out")), "checkpoint");
    refused(input.writeStream().format("console").option("colour", "red"), "colour");
    refused(toMemory(input.select("di"), "typo"), "there is no column `di`");
    refused(
        toMemory(input, "secretive").option("rejects", "${env:SEGUE_NOT_SET}"), "SEGUE_NOT_SET");
  }

  @Test
  void aProgramInSparksSpellingsRuns() {
    String topic = KAFKA.createTopic("orders", 1);
    KAFKA.send(topic, 0, "{\"id\": 1}", "{\"id\": 2}");
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Session spark = Session.builder().master("local[2]").getOrCreate()) {
      StreamingQuery query =
          spark
              .readStream()
              .format("kafka")
              .option("kafka.bootstrap.servers", KAFKA.bootstrapServers())
              .option("subscribe", topic)
              .option("startingOffsets", "earliest")
              .option("failOnDataLoss", false)
              .option("maxOffsetsPerTrigger", 1)
              .load()
              .select(from_json(col("value").cast("string"), "id int").alias("order"))
              .select("order.*")
              .writeStream()
              .outputMode(OutputMode.Append())
              .format("memory")
              .queryName("orders")
              .trigger(Trigger.ProcessingTime("10 milliseconds"))
              .start();
      query.processAllAvailable();
      assertThat(spark.table("orders")).containsExactly(row(1), row(2));
      assertThat(query.lastProgress().sources()[0].endOffset()).contains(topic);
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread))
        .extracting(Thread::getName)
        .noneMatch(name -> name.contains("segue"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"topic | max(name)", "topic | collect_set(name)", "topicPattern | max(name)"})
  void anExportMayNameTheTopic(String option, String export) {
    String topic = KAFKA.createTopic("named", 1);
    KAFKA.send(topic, 0, "{\"name\": \"live\"}");
    Dataset<Row> first = stream("name string").addData(row(topic)).export("next", export);

    harness(first.followedBy(kafka().option(option, "$next").load()))
        .runAll()
        .expectInOrder(row(topic), row("live"));
  }

  @Test
  void whatGivesTheColumnsCannotWaitForAnExport() {
    Dataset<Row> first = input.export("next", max("id").cast("string"));
    Dataset<Row> bare =
        kafka()
            .option("topic", "orders")
            .option("format", "avro")
            .option("avroSchema", "$next")
            .load();
    Dataset<Row> framed =
        kafka()
            .option("topic", "$next")
            .option("format", "avro")
            .option("schemaRegistry", "http://" + KAFKA.bootstrapServers())
            .load();

    refused(toMemory(first.followedBy(bare), "bare"), "`avroSchema` waits for an export");
    refused(toMemory(first.followedBy(framed), "framed"), "`topic` waits for an export");
  }

  @Test
  void reportsKeepTheExportsOverARestart() {
    MemoryStream timed = stream("ts timestamp").addData(row(NOON));
    harness(timed.export("cut", "max(ts)").followedBy(stream("ts timestamp")))
        .runAll()
        .expectProgress(
            progress -> assertThat(progress.variables()).containsEntry("cut", NOON.toString()))
        .restart()
        .expectStatus(
            status -> {
              assertThat(status.variables()).containsEntry("cut", NOON.toString());
              assertThat(status.seams().get(0).exports()).containsEntry("cut", NOON.toString());
              assertThat(status.json()).contains("\"cut\":\"2025-01-01T12:00:00Z\"");
            });
  }

  private DataStreamReader kafka() {
    return segue.readStream().format("kafka").option("bootstrapServers", KAFKA.bootstrapServers());
  }

  private static DataStreamWriter<Row> toMemory(Dataset<Row> stream, String name) {
    return stream.writeStream().format("memory").queryName(name);
  }

  private static void refused(DataStreamWriter<Row> writer, String text) {
    assertThatThrownBy(writer::start)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(text);
  }
}
