package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.segue.api.Checkpoint;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.QueryPreview;
import dev.segue.api.Row;
import dev.segue.api.Rows;
import dev.segue.api.StepProgress;
import dev.segue.api.StreamingQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InspectionTest extends SessionTestBase {
  private Dataset<Row> totals() {
    return segue
        .readStream()
        .schema("k string, v int")
        .option("maxFilesPerTrigger", 1)
        .json(path("in"))
        .filter("v > 0")
        .groupBy("k")
        .agg(Functions.expr("sum(v)").as("total"));
  }

  private DataStreamWriter<Row> writer(String checkpoint, String table) {
    return totals()
        .writeStream()
        .outputMode("complete")
        .format("memory")
        .queryName(table)
        .option("checkpointLocation", path(checkpoint));
  }

  @Test
  void aPreviewCallsNoSinkAndMakesNoCheckpoint() {
    write("in/a.json", "{\"k\": \"a\", \"v\": 1}", "{\"k\": \"a\", \"v\": 0}");
    write("in/b.json", "{\"k\": \"a\", \"v\": 2}");
    List<Long> calls = new ArrayList<>();

    QueryPreview preview =
        totals()
            .writeStream()
            .outputMode("complete")
            .foreachBatch((Rows rows, long id) -> calls.add(id))
            .option("checkpointLocation", path("checkpoint"))
            .preview(20);

    assertThat(preview.rows().collectAsList()).extracting(row -> row.get(1)).containsExactly(3L);
    assertThat(preview.steps())
        .extracting(StepProgress::step, StepProgress::rowsIn, StepProgress::rowsOut)
        .contains(tuple("filter", 3L, 2L));
    assertThat(calls).isEmpty();
    assertThat(folder.resolve("checkpoint")).doesNotExist();
  }

  @Test
  void aPreviewNeedsNoSink() {
    write("in/a.json", "{\"k\": \"a\", \"v\": 1}");
    DataStreamWriter<Row> bare = totals().writeStream().outputMode("update");
    DataStreamWriter<Row> memory = totals().writeStream().outputMode("update").format("memory");

    assertThat(bare.preview(20).rows().collectAsList()).containsExactly(Row.of("a", 1L));
    QueryPreview both =
        segue.writeStreams().output("bare", bare).output("kept", memory).preview(20);
    assertThat(both.rows("kept").collectAsList()).containsExactly(Row.of("a", 1L));
    assertThatThrownBy(() -> segue.table("kept")).hasMessageContaining("no table `kept`");
    assertThatThrownBy(() -> bare.option("paht", "out").preview(20)).hasMessageContaining("`paht`");
  }

  @Test
  void stateAndForksAreWholeWhileTheQueryCommits() {
    int files = 60;
    for (int file = 0; file < files; file++) {
      write("in/" + (100 + file) + ".json", "{\"k\": \"a\", \"v\": 1}", "{\"k\": \"b\", \"v\": 1}");
    }
    StreamingQuery query = writer("checkpoint", "blue").start();
    Checkpoint checkpoint = segue.checkpoint(path("checkpoint"));
    await().pollInterval(Duration.ofMillis(10)).until(() -> query.status().batchId() >= 5);

    int forks = 0;
    do {
      Checkpoint fork = checkpoint.fork(path("fork" + forks++));
      long batches = fork.status().batchId() + 1;
      assertThat(fork.state("aggregate").collectAsList())
          .extracting(row -> row.get(1))
          .containsExactly(batches, batches);
    } while (query.isActive() && query.status().batchId() < files - 1 && forks < 5);
    query.processAllAvailable();
    assertThat(checkpoint.status().isAlive()).isTrue();
    assertThat(checkpoint.state("aggregate", "k = 'b'").collectAsList())
        .extracting(row -> row.get(1))
        .containsExactly((long) files);

    StreamingQuery green = writer("fork0", "green").start();
    green.processAllAvailable();
    assertThat(green.id()).isNotEqualTo(query.id());
    assertThat(green.status().steps())
        .extracting(StepProgress::step, StepProgress::rowsIn)
        .contains(tuple("aggregate", 2L * files));
  }

  @Test
  void statusKeepsTheLastError() {
    write("in/a.json", "{\"k\": \"a\", \"v\": \"one\"}");
    StreamingQuery query = writer("checkpoint", "failing").start();
    assertThatThrownBy(query::awaitTermination).hasMessageContaining("a.json");

    Checkpoint checkpoint = segue.checkpoint(path("checkpoint"));
    assertThat(checkpoint.status().isAlive()).isFalse();
    assertThat(checkpoint.status().lastError().orElseThrow()).contains("a.json");
  }
}
