package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.type.StructType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** The options of the {@code kafka} source. */
public record KafkaOptions(
    @Property("The brokers to ask first, as `host:port`.") List<String> bootstrapServers,
    @Property("The topic to read, or a list of them.") @Nullable List<String> topic,
    @Property("A regular expression for the whole names of the topics to read.")
        @Nullable String topicPattern,
    @Property("The partitions to read, by topic, such as `{orders: [0, 1]}`.")
        @Nullable Map<String, List<Integer>> assign,
    @Property(
            value =
                "`json`, `avro`, `protobuf`, `raw` for Spark's columns, or `debezium` for a table's change events, which are Avro if there is a schema for that.",
            orElse = "json")
        Format format,
    @Property(
            value = "Whether `format: raw` has the column `headers`.",
            orElse = "false",
            fixed = true)
        boolean includeHeaders,
    @Property(value = "The table's key, for `format: debezium`.", orElse = "[]", fixed = true)
        List<ColumnName> keys,
    @Property("The columns to read. A later child inherits them; Avro and Protobuf have their own.")
        @Nullable StructType schema,
    @Property(value = "How JSON spells times.", shape = Property.Shape.INLINE) TimeFormats times,
    @Property(TextEncoding.OPTION) @Nullable String encoding,
    @Property(value = "Where the values' schema is.", shape = Property.Shape.INLINE)
        SchemaOptions schemas,
    @Property(
            "`afterHistory`, `earliest` (the default), `latest`, or offsets by topic and partition in Spark's JSON.")
        @Nullable Node startingOffsets,
    @Property("Start at the first record whose Kafka timestamp is this or later.")
        @Nullable Instant startingTimestamp,
    @Property(
            value =
                "The columns by which a record is found in the history. By default, a deduplication's keys and event time, or else all that both sides store.",
            orElse = "[]")
        List<ColumnName> matchBy,
    @Property("The most offsets that a batch takes.") @Nullable Long maxOffsetsPerTrigger,
    @Property(
            value = "`fail` or `warn`, when records that the query needs are gone.",
            orElse = "fail")
        OnGap onGap,
    @Property("A group to copy committed offsets to, for lag monitors only.")
        @Nullable String groupId,
    @Property(value = "Passed to the Kafka client, for SASL and TLS.", orElse = "{}", secret = true)
        Map<String, String> properties) {
  private static final Map<String, String> RESERVED =
      Map.of(
          "group.id", "Use `groupId`.",
          "auto.offset.reset", "Use `startingOffsets` and `onGap`.",
          "enable.auto.commit",
              "Offsets are kept in the checkpoint; `groupId` copies them to a group.",
          "allow.auto.create.topics", "A source never creates a topic.",
          "key.deserializer", "Use `format`.",
          "value.deserializer", "Use `format`.");

  /** How records become rows. */
  public enum Format {
    JSON,
    AVRO,
    PROTOBUF,
    RAW,
    DEBEZIUM
  }

  /** What happens when records that the query needs are gone. */
  public enum OnGap {
    FAIL,
    WARN
  }

  public KafkaOptions {
    refuseIf(topic != null && topicPattern != null, "give `topic` or `topicPattern`, not both.");
    refuseIf(
        assign != null && (topic != null || topicPattern != null),
        "`assign` names its topics, so leave out `topic` and `topicPattern`.");
    refuseIf(
        assign != null && (assign.isEmpty() || assign.containsValue(List.of())),
        "`assign` needs at least one partition for each topic, such as `{orders: [0, 1]}`.");
    refuseIf(includeHeaders && format != Format.RAW, "`includeHeaders` needs `format: raw`.");
    refuseIf(
        assign == null && topicPattern == null && (topic == null || topic.isEmpty()),
        "`topic` or `topicPattern` is required.");
    refuseIf(
        startingOffsets != null && startingTimestamp != null,
        "give `startingOffsets` or `startingTimestamp`, not both.");
    refuseIf(
        maxOffsetsPerTrigger != null && maxOffsetsPerTrigger < 1,
        "`maxOffsetsPerTrigger` must be at least 1, but is " + maxOffsetsPerTrigger + ".");
    refuseIf(
        format == Format.RAW && schema != null,
        "`format: raw` has fixed columns, and takes no `schema`. Set `format: json` to parse the values.");
    schemas.checkFor(
        switch (format) {
          case JSON -> SchemaType.JSON;
          case AVRO -> SchemaType.AVRO;
          case PROTOBUF -> SchemaType.PROTOBUF;
          case DEBEZIUM -> schemas.hasAvro() ? SchemaType.AVRO : null;
          case RAW -> null;
        });
    refuseIf(
        schemas.avroSchema() != null && schemas.schemaRegistry() != null,
        "give `avroSchema` or `schemaRegistry`, not both.");
    refuseIf(
        format != Format.JSON
            && format != Format.DEBEZIUM
            && (encoding != null || !times.toOptions().isEmpty()),
        "`encoding` and the options for times need `format: json` or `format: debezium`.");
    TextEncoding.named(encoding);
    DebeziumRows.checkKeys(format == Format.DEBEZIUM, keys);
    KafkaConnection.refuseReserved(properties, RESERVED);
  }

  public KafkaConnection connection() {
    return new KafkaConnection(String.join(",", bootstrapServers), properties);
  }

  IsolationLevel isolation() {
    return "read_uncommitted".equals(properties.get("isolation.level"))
        ? IsolationLevel.READ_UNCOMMITTED
        : IsolationLevel.READ_COMMITTED;
  }

  @Override
  public String toString() {
    if (assign != null) {
      return "kafka[" + assign + "]";
    }
    return "kafka[" + (topic == null ? topicPattern : String.join(", ", topic)) + "]";
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new SegueException(message);
    }
  }
}
