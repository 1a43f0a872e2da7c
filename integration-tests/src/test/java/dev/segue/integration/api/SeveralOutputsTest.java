package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.MultiOutputWriter;
import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SeveralOutputsTest extends SessionTestBase {
  private final AtomicInteger computed = new AtomicInteger();

  @Test
  void aDatasetThatTwoWritersShareIsReadAndComputedOnce() {
    write("in/1.json", "{\"id\": 1}", "{\"id\": 2}", "{\"id\": 2}");
    StreamingQuery query = run(true);
    assertThat(computed).hasValue(3);
    assertThat(ids("all")).containsExactly(1, 2);
    assertThat(ids("even")).containsExactly(2);
    assertThat(query.lastProgress().numInputRows()).isEqualTo(3);
  }

  @Test
  void aQueryGainsAnOutputAndKeepsItsState() {
    write("in/1.json", "{\"id\": 1}", "{\"id\": 2}");
    run(false);
    write("in/2.json", "{\"id\": 2}", "{\"id\": 4}");
    run(true);
    assertThat(ids("all")).containsExactly(1, 2, 4);
    assertThat(ids("even")).containsExactly(4);
  }

  @Test
  void anOutputThatFailsGetsItsBatchAgainAndTheOtherDoesNot() {
    write("in/1.json", "{\"id\": 1}");
    List<String> calls = new ArrayList<>();
    Dataset<Row> rows = segue.readStream().schema("id int").json(path("in"));
    MultiOutputWriter outputs =
        segue
            .writeStreams()
            .option("checkpointLocation", path("checkpoint"))
            .trigger(Trigger.availableNow())
            .output("files", rows.writeStream().format("json").option("path", path("out")))
            .output(
                "function",
                rows.writeStream()
                    .foreachBatch(
                        (batch, id) -> {
                          calls.add(id + ": " + batch.collectAsList().size());
                          if (calls.size() == 1) {
                            throw new IllegalStateException("not yet");
                          }
                        }));
    assertThatThrownBy(() -> outputs.start().awaitTermination()).hasMessageContaining("not yet");
    outputs.start().awaitTermination();
    outputs.start().awaitTermination();
    assertThat(calls).containsExactly("0: 1", "0: 1");
    assertThat(collect(segue.readStream().json(path("out")))).hasSize(1);
  }

  @Test
  void whatAllOutputsShareIsRefusedOnOne() {
    DataStreamWriter<Row> writer =
        stream("id int").writeStream().format("console").trigger(Trigger.availableNow());
    assertThatThrownBy(() -> segue.writeStreams().output("shown", writer).start())
        .hasMessageContaining("set them after `writeStreams()`");
  }

  private StreamingQuery run(boolean hasBoth) {
    Dataset<Row> unique =
        segue
            .readStream()
            .schema("id int")
            .json(path("in"))
            .filter(row -> computed.incrementAndGet() > 0)
            .dropDuplicates("id")
            .stateName("once");
    MultiOutputWriter outputs =
        segue.writeStreams().output("all", unique.writeStream().format("memory"));
    if (hasBoth) {
      outputs.output("even", unique.filter("id % 2 = 0").writeStream().format("memory"));
    }
    StreamingQuery query =
        outputs
            .option("checkpointLocation", path("checkpoint"))
            .trigger(Trigger.availableNow())
            .start();
    query.awaitTermination();
    return query;
  }

  private List<Integer> ids(String table) {
    return segue.table(table).collectAsList().stream().map(row -> row.getInt("id")).toList();
  }
}
