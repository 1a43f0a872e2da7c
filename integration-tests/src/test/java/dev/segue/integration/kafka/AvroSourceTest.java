package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.AvroRecords.encode;
import static dev.segue.integration.kafka.AvroRecords.record;
import static dev.segue.integration.kafka.MockRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.spi.error.SegueException;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AvroSourceTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final String OLD = record("Order", "{'name':'id','type':'int'}");
  private static final String CARD = record("Card", "{'name':'number','type':'string'}");
  private static final String BANK = record("Bank", "{'name':'number','type':'string'}");

  private final String topic = KAFKA.createTopic("avro", 1);
  private final String subject = topic + "-value";
  private final SourceDriver driver =
      new SourceDriver(KAFKA, topic).with("schema", null).with("format", "avro");
  private MockRegistry registry;

  @BeforeEach
  void serveRegistry() throws IOException {
    registry = new MockRegistry();
    driver.with("schemaRegistry", registry.url());
  }

  @AfterEach
  void close() throws IOException {
    driver.close();
    registry.close();
  }

  @Test
  void readsBareRecordsOfASchemaFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("order.avsc"), OLD);
    send(encode(OLD, "{'id':7}"), new byte[] {-1}, framed(1, encode(OLD, "{'id':7}")));

    assertThat(
            driver.with("schemaRegistry", null).with("avroSchema", file.toString()).start().drain())
        .containsExactly(7);
    assertThat(driver.malformed.get(0)).contains("offset 1: /w==").doesNotContain("framing");
    assertThat(driver.malformed.get(1)).contains("Confluent's framing", "`schemaRegistry`");
    assertThatThrownBy(driver.with("avroSchema", folder + "/none.avsc")::check)
        .hasMessageContainingAll("there is no file", "none.avsc");
  }

  @Test
  void readsEveryVersionAsTheNewestThroughDeletedReferencesAndLaxDefaults() throws IOException {
    String colour = "{\"type\": \"enum\", \"name\": \"Colour\", \"symbols\": [\"RED\", \"BLUE\"]}";
    String fields =
        "{'name':'key','aliases':['id'],'type':'long','default':'none'},{'name':'colour','type':%s,'default':'BLUE'}";
    registry.add("colour", "AVRO", colour);
    registry.softDeleted.add("colour");
    int old = registry.add(subject, "AVRO", OLD);
    int newer =
        registry.add(subject, "AVRO", record("Order", fields.formatted("'Colour'")), "colour");
    byte[] red = encode(record("Order", fields.formatted(colour)), "{'key':8,'colour':'RED'}");
    send(
        framed(old, encode(OLD, "{'id':7}")),
        framed(newer, red),
        framed(9, red),
        "{}".getBytes(UTF_8),
        framed(registry.add("other", "JSON", "{}"), red));

    driver.start().drain();

    assertThat(driver.columns().schema().toDdl()).isEqualTo("key bigint, colour string");
    assertThat(driver.rows())
        .extracting(row -> row.subList(0, 2))
        .containsExactly(List.of(7L, "BLUE"), List.of(8L, "RED"));
    assertThat(driver.malformed).hasSize(3);
    assertThat(driver.malformed.get(0))
        .contains("offset 2", "the schema 9, which the schema registry does not have");
    assertThat(driver.malformed.get(1)).contains("offset 3", "Confluent's framing", "`avroSchema`");
    assertThat(driver.malformed.get(2)).contains("`format: json`");

    try (SourceDriver declared =
        new SourceDriver(KAFKA, topic)
            .with("format", "avro")
            .with("schema", "key int, colour string")
            .with("schemaRegistry", registry.url())) {
      declared.start().drain();
      assertThat(declared.rows().get(0)).startsWith(7, "BLUE");
    }
  }

  @Test
  void aUnionThatGainsABranchKeepsItsValuesAcrossARestart(@TempDir Path folder) throws IOException {
    String before = record("Order", "{'name':'pay','type':['null'," + CARD + "]}");
    String after =
        record(
            "Order",
            "{'name':'pay','type':['null',"
                + BANK
                + ","
                + CARD
                + "]},{'name':'note','type':'string'}");
    send(
        framed(
            registry.add(subject, "AVRO", before),
            encode(before, "{'pay':{'Card':{'number':'1'}}}")));

    try (Queries queries = new Queries(folder)) {
      queries.run(orders(queries).selectExpr("to_json(pay) as id"));
      int id = registry.add(subject, "AVRO", after);
      send(framed(id, encode(after, "{'pay':{'Card':{'number':'2'}},'note':''}")));
      queries.run(orders(queries).selectExpr("to_json(pay) as id"));
      send(framed(id, encode(after, "{'pay':{'Bank':{'number':'3'}},'note':''}")));

      assertThat(queries.ids()).containsExactly("{\"number\":\"1\"}", "{\"number\":\"2\"}");
      assertThat(queries.warnings)
          .anyMatch(warning -> warning.contains("the field `note` is not among the columns"));
      assertThatThrownBy(() -> queries.run(orders(queries).selectExpr("to_json(pay) as id")))
          .hasMessageContainingAll(
              "offset 2", "column `pay`", "no place for the Avro type `Bank`", "`rejects`")
          .hasMessageNotContaining("Fix the record");
    }
  }

  @Test
  void connectsDecimalsAreReadAndARecursiveColumnIsNamed(@TempDir Path folder) throws IOException {
    String schema =
        record(
            "Order",
            "{'name':'price','type':"
                + record(
                    "Price",
                    "{'name':'net','type':{'type':'bytes','logicalType':'decimal','precision':64,'scale':2}}")
                + "},{'name':'next','type':['null','Order']}");
    send(
        framed(
            registry.add(subject, "AVRO", schema),
            encode(schema, "{'price':{'net':'A'},'next':null}")));

    try (Queries queries = new Queries(folder)) {
      assertThatThrownBy(() -> queries.run(orders(queries)))
          .hasMessageContainingAll("`next`", "recursive");
      queries.run(orders(queries).selectExpr("price.net as id"));
      assertThat(queries.ids()).containsExactly(new BigDecimal("0.65"));
    }
  }

  @Test
  void theSchemaIdMayStandInAHeader() throws IOException {
    int id = registry.add(subject, "AVRO", OLD);
    UUID guid = MockRegistry.guidOf(id);
    for (byte[] frame :
        List.of(
            framed(id, new byte[0]),
            ByteBuffer.allocate(17)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array(),
            new byte[] {0, 0})) {
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(topic, encode(OLD, "{'id':" + frame.length + "}"));
      record.headers().add("__value_schema_id", frame);
      KAFKA.send(List.of(record));
    }

    assertThat(driver.start().drain()).containsExactly(5, 17);
    assertThat(driver.malformed).singleElement().asString().contains("`__value_schema_id`");
  }

  @Test
  void declaredColumnsNeedNoRightToTheSubject() throws IOException {
    send(framed(registry.add(subject, "AVRO", OLD), encode(OLD, "{'id':7}")));
    registry.hidesSubjects = true;

    assertThatThrownBy(driver::start).hasMessageContaining("403");
    assertThat(driver.with("schema", "id int").start().drain()).containsExactly(7);
  }

  @Test
  void aWrongUrlIsRefusedAndRejectsNoRecord() throws IOException {
    send(framed(registry.add(subject, "AVRO", OLD), encode(OLD, "{'id':7}")));
    driver.with("schema", "id int").start();
    registry.failure = 404;

    assertThatThrownBy(driver::drain).hasMessageContainingAll("status 404", "Check the URL");
    assertThat(driver.malformed).isEmpty();
    registry.failure = 0;
    assertThatThrownBy(driver.with("schemaRegistry", registry.url() + "/api")::check)
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContaining("Check the URL");
  }

  @Test
  void framedJsonIsReadByItsSchemaAndNamedWithoutIt() throws IOException {
    int id =
        registry.add(
            subject,
            "JSON",
            """
        {"type": "object", "properties": {"id": {"type": "integer"}, "at": {"oneOf": [{"type": "null"}, {"$ref": "#/definitions/time"}]},
          "tags": {"type": "array", "items": {"type": ["null", "string"]}}, "any": {}},
         "definitions": {"time": {"type": "string", "format": "date-time"}}}""");
    send(framed(id, "{\"id\": 7}".getBytes(UTF_8)));

    assertThatThrownBy(driver::start).hasMessageContainingAll(subject, "`format: json`");
    assertThat(driver.with("format", "json").start().drain()).containsExactly(7L);
    assertThat(driver.columns().schema().toDdl())
        .isEqualTo("id bigint, at timestamp, tags array<string>, any string");
    try (SourceDriver bare = new SourceDriver(KAFKA, topic)) {
      assertThat(bare.start().drain()).isEmpty();
      assertThat(bare.malformed)
          .singleElement()
          .asString()
          .contains("Confluent's framing", "`schemaRegistry`");
    }
  }

  private Dataset<Row> orders(Queries queries) {
    return queries
        .unparsed(KAFKA, topic)
        .option("format", "avro")
        .option("schemaRegistry", registry.url())
        .load();
  }

  private void send(byte[]... values) {
    KAFKA.send(
        Arrays.stream(values)
            .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
            .toList());
  }
}
