package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.AvroRecords.record;
import static dev.segue.integration.kafka.Events.ids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.api.DataStreamWriter;
import dev.segue.api.Row;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink's formats that a registry describes, and its headers. */
class RegistrySinkTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final String[] EVERY_TYPE = {
    "id",
    "cast(id as bigint) as big",
    "id > 0 as truth",
    "nullif(id, 0) / 4 as share",
    "if(id = 0, null, 'é') as text",
    "x'00ff' as bytes",
    "cast(id - 12.5 as decimal(20,2)) as price",
    "date '1969-12-31' as day",
    "timestamp '1969-12-31 23:59:59.000001' as at",
    "interval '-0 00:00:01.5' day to second as gap",
    "array(named_struct('n', id)) as items",
    "map('k', id) as attributes",
    "if(id = 0, null, named_struct('inner', named_struct('n', 0))) as nested"
  };

  private final String in = KAFKA.createTopic("in", 1);
  private final String out = KAFKA.createTopic("out", 1);
  private final String subject = out + "-value";
  @TempDir Path folder;
  private MockRegistry registry;
  private Queries queries;

  @BeforeEach
  void open() throws IOException {
    registry = new MockRegistry();
    queries = new Queries(folder);
    KAFKA.send(in, 0, ids(0, 2));
  }

  @AfterEach
  void close() {
    queries.close();
    registry.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "json"})
  void everyTypeComesBackAsItWasWritten(String format) {
    queries.run(sink(format, EVERY_TYPE));
    written(2);

    String[] asText =
        Arrays.stream(EVERY_TYPE)
            .map(column -> column.replaceAll(".* ", ""))
            .map(name -> "cast(" + name + " as string) as " + name)
            .toArray(String[]::new);
    try (Queries expected = new Queries(folder.resolve("expected"));
        Queries actual = new Queries(folder.resolve("actual"))) {
      expected.run(expected.topic(KAFKA, in).load().selectExpr(EVERY_TYPE).selectExpr(asText));
      actual.run(
          actual
              .unparsed(KAFKA, out)
              .option("format", format)
              .option("schemaRegistry", registry.url())
              .load()
              .selectExpr(asText));
      assertThat(actual.batches).isEqualTo(expected.batches).isNotEmpty();
    }
  }

  @Test
  void aDerivedMessageKeepsItsNumbersWhenColumnsComeAndGo() {
    queries.run(sink("protobuf", "id", "'a' as old"));
    queries.run(sink("protobuf", "id", "'a' as old"));
    KAFKA.send(in, 0, ids(2, 3));
    queries.run(sink("protobuf", "id"));
    KAFKA.send(in, 0, ids(3, 4));
    queries.run(sink("protobuf", "'b' as fresh", "id"));

    assertThat(registry.versionsOf(subject))
        .hasSize(3)
        .last()
        .asString()
        .contains("fresh = 3;", "id = 1;", "reserved 2;");
    assertThat(written(4))
        .extracting(record -> HexFormat.of().formatHex(record.value()))
        .containsExactly(
            "0000000001000800120161",
            "0000000001000801120161",
            "0000000002000802",
            "00000000030008031a0162");

    registry.refusesSchemas = true;
    assertThatThrownBy(() -> queries.run(sink("protobuf", "'x' as id")))
        .hasMessageContainingAll("409", "incompatible", "compatibility level");
  }

  @Test
  void anotherOwnersSchemaIsFollowedAndNeverReplaced() throws IOException {
    String schema =
        record(
            "Order",
            "{'name':'currency','type':'string','default':'EUR'},{'name':'id','type':'long'},{'name':'state','type':{'type':'enum','name':'State','symbols':['NEW']}}");
    registry.add("other", "AVRO", "\"int\"");
    registry.add(subject, "AVRO", schema);

    assertThatThrownBy(sink("avro", "id", "'NEW' as state", "1 as extra")::start)
        .hasMessageContainingAll(subject, "`extra`");
    assertThatThrownBy(sink("protobuf", "id")::start).hasMessageContaining("`format: avro`");
    assertThatThrownBy(() -> queries.run(sink("avro", "id", "if(id = 0, 'NEW', 'OLD') as state")))
        .hasMessageContainingAll(out, "`state` is not one of [NEW]");
    queries.run(sink("avro", "id", "'NEW' as state"));

    byte[] value = written(2).get(1).value();
    assertThat(value).startsWith(0, 0, 0, 0, 2);
    assertThat(AvroRecords.decodeFramed(schema, value))
        .isEqualTo("{'currency': 'EUR', 'id': 1, 'state': 'NEW'}");
    assertThat(registry.versionsOf(subject)).containsExactly(schema);
  }

  @Test
  void aDateIsNeverWrittenAsACountOfMilliseconds() {
    registry.add(
        subject,
        "AVRO",
        record("Order", "{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}"));
    assertThatThrownBy(sink("avro", "date '2025-01-01' as at")::start)
        .hasMessageContaining("`at` is date");
  }

  @Test
  void headersAreWrittenFromAnExpressionAndReadAsMetadata() {
    assertThatThrownBy(sink("avro", "id").option("headers", "id")::start)
        .hasMessageContainingAll("`headers` must be a map", "int");
    queries.run(
        sink("avro", "id")
            .option("headers", "if(id = 0, null, map('id', cast(id as string), 'none', null))"));

    assertThat(written(2).get(1).headers().lastHeader("id").value()).asString(UTF_8).isEqualTo("1");
    try (Queries reading = new Queries(folder.resolve("reading"))) {
      reading.run(
          reading
              .unparsed(KAFKA, out)
              .option("format", "avro")
              .option("schemaRegistry", registry.url())
              .load()
              .selectExpr("to_json(_headers) as id"));
      assertThat(reading.ids())
          .containsExactly(null, "[{\"key\":\"id\",\"value\":\"MQ==\"},{\"key\":\"none\"}]");
    }
  }

  @Test
  void aColumnMayHaveTheNameOfMetadata() {
    KAFKA.send(out, 0, "{\"id\": 1, \"_headers\": \"own\"}");
    queries.run(
        queries
            .unparsed(KAFKA, out)
            .schema("id int, _headers string")
            .load()
            .selectExpr("concat(_headers, _offset) as id"));
    assertThat(queries.ids()).containsExactly("own0");
  }

  private DataStreamWriter<Row> sink(String format, String... columns) {
    return queries
        .writer(queries.topic(KAFKA, in).load().selectExpr(columns))
        .format("kafka")
        .option("bootstrapServers", KAFKA.bootstrapServers())
        .option("topic", out)
        .option("format", format)
        .option("schemaRegistry", registry.url());
  }

  private List<ConsumerRecord<byte[], byte[]>> written(int count) {
    return await().until(() -> KAFKA.records(out), records -> records.size() == count);
  }
}
