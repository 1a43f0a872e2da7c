package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamReader;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.testkit.KafkaBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A snapshot is followed by Debezium's events, and mirrored to a topic. */
class DebeziumTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final String UNAVAILABLE = "__debezium_unavailable_value";
  private static final Schema ENVELOPE =
      new Schema.Parser()
          .parse(
              """
          {"type": "record", "name": "Envelope", "fields": [
            {"name": "before", "type": ["null", {"type": "record", "name": "Value", "fields": [
              {"name": "id", "type": "int"},
              {"name": "price", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": 2}]},
              {"name": "born", "type": ["null", {"type": "int", "connect.name": "io.debezium.time.Date"}]},
              {"name": "seen", "type": ["null", {"type": "long", "connect.name": "io.debezium.time.MicroTimestamp"}]},
              {"name": "note", "type": ["null", "string"]}]}]},
            {"name": "after", "type": ["null", "Value"]},
            {"name": "source", "type": {"type": "map", "values": "long"}},
            {"name": "op", "type": "string"}]}""");

  private final String events = KAFKA.createTopic("events", 2);
  private final String mirror = KAFKA.createTopic("mirror", 2);
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eventsGoInAndTombstonesComeOut(boolean avro) throws IOException {
    send(avro, 0, "u", 1, "from before the snapshot", Map.of());
    try (Queries queries = new Queries(folder)) {
      Dataset<Row> table =
          snapshot(queries)
              .followedBy(topic(queries, avro).option("startingOffsets", "latest").load());
      queries.run(toMirror(queries, table));
      send(avro, 0, "u", 1, UNAVAILABLE, Map.of());
      send(avro, 0, "d", 2, null, Map.of());
      KAFKA.send(List.of(new ProducerRecord<byte[], byte[]>(events, 0, null, null)));
      send(avro, 0, "d", 3, null, Map.of("__debezium.newkey", "{\"id\":30}"));
      queries.run(toMirror(queries, table));
      send(avro, 1, "c", 30, UNAVAILABLE, Map.of("__debezium.oldkey", "{\"id\":3}"));
      queries.run(toMirror(queries, table));
    }

    String values =
        ",\"price\":-1.29,\"born\":\"1969-12-31\",\"seen\":\"2025-01-01T00:00:00.000001Z\",\"note\":";
    assertThat(mirrored())
        .containsOnly(
            entry("1", List.of("{\"id\":1,\"note\":\"one\"}", "{\"id\":1" + values + "\"one\"}")),
            entry("2", List.of("{\"id\":2,\"note\":\"two\"}", "tombstone")),
            entry("3", List.of("{\"id\":3,\"note\":\"three\"}", "tombstone")),
            entry("30", List.of("{\"id\":30" + values + "\"three\"}")));
  }

  @Test
  void avroEventsHaveColumnsOfTheirOwnAndSeveralKeysAreOneObject() throws IOException {
    send(true, 0, "c", 1, "x", Map.of());
    try (Queries queries = new Queries(folder)) {
      Dataset<Row> table = topic(queries, true).load();
      assertThat(table.schema().toDDL())
          .isEqualTo("id int, price decimal(10,2), born date, seen timestamp_ntz, note string");
      queries.run(toMirror(queries, table.groupBy("note", "born").count()));
    }

    assertThat(mirrored()).containsOnlyKeys("{\"note\":\"x\",\"born\":\"1969-12-31\"}");
  }

  @Test
  void avroEventsComeThroughARegistryAsTheTableGainsAColumn() throws IOException {
    String earlier =
        ENVELOPE.toString().replace(",{\"name\":\"note\",\"type\":[\"null\",\"string\"]}", "");
    try (MockRegistry registry = new MockRegistry();
        Queries queries = new Queries(folder)) {
      int old = registry.add(events + "-value", "AVRO", earlier);
      int newer = registry.add(events + "-value", "AVRO", ENVELOPE.toString());
      Dataset<Row> table =
          topic(queries, false)
              .option("schemaRegistry", registry.url())
              .load()
              .select("id", "price", "note");
      for (byte[] event :
          List.of(
              MockRegistry.framed(
                  old,
                  AvroRecords.encode(
                      earlier,
                      "{'before':null,'after':{'Value':{'id':1,'price':{'bytes':'A'},'born':null,'seen':null}},'source':{},'op':'r'}")),
              MockRegistry.framed(newer, avroEvent("u", "after", 1, "x")),
              MockRegistry.framed(newer, avroEvent("d", "before", 1, null)))) {
        KAFKA.send(List.of(new ProducerRecord<byte[], byte[]>(events, 0, null, event)));
        queries.run(toMirror(queries, table));
      }
    }

    await()
        .untilAsserted(
            () ->
                assertThat(mirrored())
                    .containsOnly(
                        entry(
                            "1",
                            List.of(
                                "{\"id\":1,\"price\":0.65}",
                                "{\"id\":1,\"price\":-1.29,\"note\":\"x\"}",
                                "tombstone"))));
  }

  @Test
  void refusesAKeyThatADeleteLacksAndASearchForTheHistorysEnd() throws IOException {
    try (Queries queries = new Queries(folder)) {
      assertThatThrownBy(
              toMirror(queries, topic(queries, true).load()).option("key", "note")::start)
          .hasMessageContainingAll("`note`", "changelog");
      assertThatThrownBy(
              toMirror(
                      queries,
                      snapshot(queries)
                          .followedBy(
                              topic(queries, false)
                                  .option("startingOffsets", "afterHistory")
                                  .load()))
                  ::start)
          .hasMessageContaining("cannot find change events");
    }
  }

  @Test
  void anAggregatesVersionsHaveNoKeyAndNoTombstones() throws IOException {
    try (Queries queries = new Queries(folder)) {
      queries.run(
          toMirror(queries, snapshot(queries).groupBy("id").count().filter("id = 1"))
              .outputMode("update"));
    }

    assertThat(mirrored()).containsOnly(entry("none", List.of("{\"id\":1,\"count\":1}")));
  }

  private static Dataset<Row> snapshot(Queries queries) throws IOException {
    return queries
        .history(
            "{\"id\": 1, \"note\": \"one\"}",
            "{\"id\": 2, \"note\": \"two\"}",
            "{\"id\": 3, \"note\": \"three\"}")
        .schema("id int, price decimal(10,2), born date, seen timestamp, note string")
        .load();
  }

  private DataStreamReader topic(Queries queries, boolean avro) throws IOException {
    DataStreamReader reader =
        queries
            .session
            .readStream()
            .format("kafka")
            .option("bootstrapServers", KAFKA.bootstrapServers())
            .option("topic", events)
            .option("format", "debezium")
            .option("keys", "id");
    return avro
        ? reader.option(
            "avroSchema", Files.writeString(folder.resolve("events.avsc"), ENVELOPE.toString()))
        : reader;
  }

  private DataStreamWriter<Row> toMirror(Queries queries, Dataset<Row> table) {
    return queries
        .writer(table)
        .format("kafka")
        .option("bootstrapServers", KAFKA.bootstrapServers())
        .option("topic", mirror);
  }

  /** Each key's values in order. */
  private Map<String, List<String>> mirrored() {
    return KAFKA.records(mirror).stream()
        .collect(
            Collectors.groupingBy(
                record -> record.key() == null ? "none" : new String(record.key(), UTF_8),
                Collectors.mapping(
                    record ->
                        record.value() == null ? "tombstone" : new String(record.value(), UTF_8),
                    Collectors.toList())));
  }

  private void send(
      boolean avro,
      int partition,
      String op,
      int id,
      @Nullable String note,
      Map<String, String> headers)
      throws IOException {
    String part = op.equals("d") ? "before" : "after";
    byte[] value =
        avro
            ? avroEvent(op, part, id, note)
            : "{\"%s\": {\"id\": %d, \"price\": \"/38=\", \"born\": -1, \"seen\": 1735689600000001, \"note\": \"%s\"}, \"op\": \"%s\"}"
                .formatted(part, id, note, op)
                .getBytes(UTF_8);
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(events, partition, null, value);
    headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
    KAFKA.send(List.of(record));
  }

  private static byte[] avroEvent(String op, String part, int id, @Nullable String note)
      throws IOException {
    GenericData.Record row =
        new GenericData.Record(ENVELOPE.getField("after").schema().getTypes().get(1));
    row.put("id", id);
    row.put("price", ByteBuffer.wrap(BigInteger.valueOf(-129).toByteArray()));
    row.put("born", -1);
    row.put("seen", 1_735_689_600_000_001L);
    row.put("note", note);
    GenericData.Record event = new GenericData.Record(ENVELOPE);
    event.put(part, row);
    event.put("source", Map.of("lsn", 7L));
    event.put("op", op);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<GenericData.Record>(ENVELOPE)
        .write(event, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
