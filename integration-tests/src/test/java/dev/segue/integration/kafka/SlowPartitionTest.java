package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.START;
import static dev.segue.integration.kafka.Events.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowPartitionTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  /** The slow partition's rows are dropped by the filter, or before it by a failure. */
  @ParameterizedTest
  @CsvSource({"event.id", "event.id + 0 div (event.id + abs(event.id))"})
  void holdsAComputedEventTimeThoughNoRowOfItReachesTheWatermark(String id, @TempDir Path folder) {
    String topic = KAFKA.createTopic("lanes", 2);
    KAFKA.send(IntStream.range(1, 21).mapToObj(n -> at(topic, 0, n, 1000 + n)).toList());
    KAFKA.send(IntStream.range(1, 21).mapToObj(n -> at(topic, 1, -n, 100 + n)).toList());

    try (Queries queries = new Queries(folder)) {
      Dataset<Row> rows =
          queries
              .unparsed(KAFKA, topic)
              .option("format", "raw")
              .option("maxOffsetsPerTrigger", 10)
              .load()
              .selectExpr("from_json(cast(value as string), '" + Events.SCHEMA + "') as event")
              .selectExpr("event.ts as ts", id + " as id")
              .filter("id > 0")
              .withWatermark("ts", "10 seconds")
              .dropDuplicatesWithinWatermark("id");
      queries.run(queries.collecting(rows).option("rejects", folder + "/rejects"));

      assertThat(queries.ids()).hasSize(20);
      assertThat(queries.progress.subList(1, 4))
          .extracting(batch -> Instant.parse(batch.eventTime().get("watermark")))
          .containsExactly(START.plusSeconds(95), START.plusSeconds(100), START.plusSeconds(105));
    }
  }
}
