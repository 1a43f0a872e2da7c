package dev.segue.integration.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.DataStreamWriter;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.KafkaBroker;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Previews and forks beside a query that runs from topic to topic. */
class ForkTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  @TempDir Path folder;
  private final String in = KAFKA.createTopic("in", 1);
  private final String blue = KAFKA.createTopic("blue", 1);
  private final String green = KAFKA.createTopic("green", 1);

  @Test
  void neitherDisturbsTheOriginal() throws Exception {
    try (Session segue = Session.builder().build()) {
      KAFKA.send(in, 0, "{\"id\": 1}");
      assertThat(writer(segue, "blue", blue, blue).preview(20).rows().count()).isEqualTo(1);
      assertThat(KAFKA.records(blue)).isEmpty();
      assertThat(KAFKA.admin().listConsumerGroupOffsets(blue).partitionsToOffsetAndMetadata().get())
          .isEmpty();

      StreamingQuery original = writer(segue, "blue", blue, blue).start();
      original.processAllAvailable();
      segue.checkpoint(folder.resolve("blue").toString()).fork(folder.resolve("green").toString());
      assertThatThrownBy(writer(segue, "green", green, blue)::start)
          .hasMessageContainingAll("is a fork", blue);
      assertThatThrownBy(writer(segue, "green", blue, green)::start)
          .hasMessageContaining("consumer group");

      StreamingQuery fork = writer(segue, "green", green, green).start();
      KAFKA.send(in, 0, "{\"id\": 2}");
      fork.processAllAvailable();
      original.processAllAvailable();

      assertThat(KAFKA.readCommitted(blue)).containsExactly("{\"id\":1}", "{\"id\":2}");
      assertThat(KAFKA.readCommitted(green)).containsExactly("{\"id\":2}");
      assertThat(original.status().json()).contains("\"offset\":2,\"lag\":0");
    }
  }

  private DataStreamWriter<Row> writer(
      Session segue, String checkpoint, String group, String topic) {
    return segue
        .readStream()
        .format("kafka")
        .schema("id int")
        .option("bootstrapServers", KAFKA.bootstrapServers())
        .option("topic", in)
        .option("startingOffsets", "earliest")
        .option("groupId", group)
        .load()
        .writeStream()
        .format("kafka")
        .option("bootstrapServers", KAFKA.bootstrapServers())
        .option("topic", topic)
        .option("checkpointLocation", folder.resolve(checkpoint).toString());
  }
}
