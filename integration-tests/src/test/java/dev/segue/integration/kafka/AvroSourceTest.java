package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.testkit.KafkaBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AvroSourceTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final String OLD =
      """
      {"type": "record", "name": "Order", "fields": [{"name": "id", "type": "int"}]}""";
  private static final String COLOUR =
      """
      {"type": "enum", "name": "Colour", "symbols": ["RED"]}""";
  private static final String NEW =
      """
      {"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}, {"name": "colour", "type": "Colour"}]}""";
  private static final String PASSWORD = "open-sesame";

  private final String topic = KAFKA.createTopic("avro", 1);
  private final SourceDriver driver =
      new SourceDriver(KAFKA, topic).with("schema", null).with("format", "avro");
  private HttpServer registry;
  private volatile int failure;

  @BeforeEach
  void serveRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    registry.createContext("/", this::answer);
    registry.start();
  }

  @AfterEach
  void close() throws IOException {
    driver.close();
    registry.stop(0);
  }

  @Test
  void readsBareRecordsOfASchemaFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("order.avsc"), OLD);
    send(encode(OLD, 7), new byte[] {-1});

    assertThat(driver.with("avroSchema", file.toString()).start().drain()).containsExactly(7);
    assertThat(driver.malformed).singleElement().asString().contains("offset 1: /w==");
    assertThatThrownBy(driver.with("avroSchema", folder + "/none.avsc")::check)
        .hasMessageContainingAll("there is no file", "none.avsc");
  }

  @Test
  void readsRecordsOfEveryRegisteredVersionAsTheNewest() throws IOException {
    Schema colour = new Schema.Parser().parse(COLOUR);
    byte[] newer =
        encode(NEW.replace("\"Colour\"", COLOUR), 8L, new GenericData.EnumSymbol(colour, "RED"));
    send(framed(1, encode(OLD, 7)), framed(300, newer), framed(9, newer), "{}".getBytes(UTF_8));

    driver
        .with("schemaRegistry", Map.of("url", url(), "user", "me", "password", PASSWORD))
        .start()
        .drain();

    assertThat(driver.columns().schema().toDdl()).isEqualTo("id bigint, colour string");
    assertThat(driver.rows())
        .extracting(row -> row.subList(0, 2))
        .containsExactly(Arrays.asList(7L, null), List.of(8L, "RED"));
    assertThat(driver.malformed).hasSize(2);
    assertThat(driver.malformed.get(0)).contains("offset 2", "no Avro schema with the id 9");
    assertThat(driver.malformed.get(1)).contains("offset 3", "Confluent's framing");
  }

  @Test
  void aWrongPasswordIsRefusedAndAFailingRegistryIsRetried() {
    assertThatThrownBy(driver.with("schemaRegistry", url().replace("//", "//me:guess@"))::check)
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContaining("401")
        .hasMessageNotContaining("guess");

    failure = 503;
    assertThatThrownBy(
            driver.with("schemaRegistry", url().replace("//", "//me:" + PASSWORD + "@"))::check)
        .isInstanceOf(UnavailableException.class)
        .hasMessageNotContaining(PASSWORD);
  }

  private void answer(HttpExchange exchange) throws IOException {
    Map<String, Object> newest =
        Map.of(
            "id",
            300,
            "schema",
            NEW,
            "references",
            List.of(Map.of("name", "Colour", "subject", "colour", "version", 1)));
    Object body =
        Map.of(
                "/schemas/ids/1",
                Map.of("schema", OLD),
                "/schemas/ids/300",
                newest,
                "/subjects/" + topic + "-value/versions/latest",
                newest,
                "/subjects/colour/versions/1",
                Map.of("schema", COLOUR))
            .get(exchange.getRequestURI().getPath());
    String expected =
        "Basic " + Base64.getEncoder().encodeToString(("me:" + PASSWORD).getBytes(UTF_8));
    int status =
        !expected.equals(exchange.getRequestHeaders().getFirst("Authorization"))
            ? 401
            : failure > 0 ? failure : body == null ? 404 : 200;
    byte[] bytes = NodeJson.compact(NodeWriter.write(body)).getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private String url() {
    return "http://127.0.0.1:" + registry.getAddress().getPort();
  }

  private void send(byte[]... values) {
    KAFKA.send(
        Arrays.stream(values)
            .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
            .toList());
  }

  private static byte[] framed(int id, byte[] record) {
    return ByteBuffer.allocate(5 + record.length).put((byte) 0).putInt(id).put(record).array();
  }

  private static byte[] encode(String json, Object... values) throws IOException {
    Schema schema = new Schema.Parser().parse(json);
    GenericData.Record record = new GenericData.Record(schema);
    for (int field = 0; field < values.length; field++) {
      record.put(field, values[field]);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<GenericData.Record>(schema)
        .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
