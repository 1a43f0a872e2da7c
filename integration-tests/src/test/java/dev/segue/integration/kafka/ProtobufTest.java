package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.MockRegistry.framed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.Api;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Method;
import com.google.protobuf.Mixin;
import dev.segue.api.DataStreamReader;
import dev.segue.formats.conversion.Conversions;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Protobuf values. The library's own generated messages stand for an application's. */
class ProtobufTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("protobuf", 1);
  @TempDir Path folder;

  @Test
  void readsAndWritesTheMessageOfADescriptorSet() throws IOException {
    Path set =
        Files.write(
            folder.resolve("api.desc"),
            FileDescriptorSet.newBuilder()
                .addFile(ApiProto.getDescriptor().toProto())
                .build()
                .toByteArray());
    String out = KAFKA.createTopic("out", 1);
    Mixin mixin = Mixin.newBuilder().setName("a").setRoot("é").build();
    send(mixin.toByteArray());

    try (Queries queries = new Queries(folder)) {
      Map<String, String> format =
          Map.of("format", "protobuf", "descriptor", set.toString(), "message", "Mixin");
      DataStreamReader reader = queries.unparsed(KAFKA, topic).options(format);
      queries.run(
          queries
              .writer(reader.load())
              .format("kafka")
              .options(format)
              .option("bootstrapServers", KAFKA.bootstrapServers())
              .option("topic", out));

      assertThatThrownBy(() -> reader.option("message", "google.protobuf.Mixim").load().schema())
          .hasMessageContainingAll("api.desc", "Did you mean `google.protobuf.Mixin`?");
    }
    await().untilAsserted(() -> assertThat(KAFKA.records(out)).hasSize(1));
    assertThat(Mixin.parseFrom(KAFKA.records(out).get(0).value())).isEqualTo(mixin);
  }

  @Test
  void readsEveryRegisteredVersionAndTheMessageThatAFrameNames() throws IOException {
    try (MockRegistry registry = new MockRegistry();
        SourceDriver driver =
            new SourceDriver(KAFKA, topic)
                .with("schema", null)
                .with("format", "protobuf")
                .with("schemaRegistry", registry.url())) {
      registry.add(
          "method.proto",
          "PROTOBUF",
          "syntax = 'proto3'; package shared; message Method { string name = 1; bool request_streaming = 3; }");
      int old =
          registry.add(
              topic + "-value", "PROTOBUF", "syntax = 'proto3'; message Api { string title = 1; }");
      int newer =
          registry.add(
              topic + "-value",
              "PROTOBUF",
              """
          syntax = "proto3";
          import "method.proto";
          message Api { string name = 1; repeated shared.Method methods = 2; string version = 4; }
          message Outer { map<string, int32> counts = 1; message Inner { string version = 1; } }""",
              "method.proto");
      byte[] named = Api.newBuilder().setName("a").build().toByteArray();
      send(
          indexed(old, "00", named),
          indexed(
              newer,
              "00",
              Api.newBuilder()
                  .setName("b")
                  .addMethods(Method.newBuilder().setName("m").setRequestStreaming(true))
                  .setVersion("2")
                  .build()
                  .toByteArray()),
          indexed(newer, "040200", named),
          indexed(newer, "0208", named),
          indexed(newer, "00", new byte[] {10, 9}),
          named);

      driver.start().drain();

      assertThat(driver.columns().schema().toDdl())
          .isEqualTo(
              "name string, methods array<struct<name:string,request_streaming:boolean>>, version string");
      assertThat(driver.rows())
          .extracting(row -> Conversions.describe(row.subList(0, 3)).replace('"', '\''))
          .containsExactly(
              "['a',[],'']",
              "['b',[{'name':'m','request_streaming':true}],'2']",
              "[null,null,'a']");
      assertThat(driver.malformed).hasSize(3);
      assertThat(driver.malformed.get(0)).contains("offset 3", "no message at the indexes [4]");
      assertThat(driver.malformed.get(1)).contains("offset 4", "not the Protobuf message `Api`");
      assertThat(driver.malformed.get(2))
          .contains("offset 5", "Confluent's framing", "`descriptor`");
    }
  }

  private static byte[] indexed(int id, String indexes, byte[] message) {
    return framed(id, HexFormat.of().parseHex(indexes + HexFormat.of().formatHex(message)));
  }

  private void send(byte[]... values) {
    KAFKA.send(
        Arrays.stream(values)
            .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
            .toList());
  }
}
