package dev.segue.connectors.kafka.sink;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of the {@code kafka} sink. */
public record KafkaSinkOptions(
    @Property("The brokers to ask first, as `host:port`.") List<String> bootstrapServers,
    @Property("The topic to write, which must exist. Only `format: spark` can do without.")
        @Nullable String topic,
    @Property(
            value =
                "`json`, `avro` or `protobuf`; `raw` to write the `key` and `value` columns as they are; or `spark`, which also takes `topic`, `partition` and `headers`.",
            orElse = "json")
        Format format,
    @Property("An expression for each record's key.") @Nullable Expression key,
    @Property("An expression for each record's headers: a map, or an array of `key` and `value`.")
        @Nullable Expression headers,
    @Property(value = "Where the values' schema is.", shape = Property.Shape.INLINE)
        SchemaOptions schemas,
    @Property(value = "Passed to the Kafka client, for SASL and TLS.", orElse = "{}", secret = true)
        Map<String, String> properties,
    @Property(
            value = "`exactlyOnce`, with one transaction a batch, or `atLeastOnce`.",
            orElse = "exactlyOnce")
        Guarantee guarantee,
    @Property(
            value = "What its transactional id and its group start with, for ACLs.",
            orElse = "segue")
        String idPrefix) {
  private static final Map<String, String> RESERVED =
      Map.of(
          "transactional.id", "It comes from the checkpoint; `idPrefix` sets how it starts.",
          "key.serializer", "Use `format` and `key`.",
          "value.serializer", "Use `format`.",
          "acks", "Every guarantee needs all replicas to acknowledge.",
          "enable.idempotence", "Without it, a retry would repeat or reorder records.");

  /** How rows become records. */
  public enum Format {
    JSON,
    AVRO,
    PROTOBUF,
    RAW,
    SPARK;

    /** The kind of value that a whole row becomes; null if a column holds the value. */
    @Nullable SchemaType schemaType() {
      return this == RAW || this == SPARK ? null : SchemaType.valueOf(name());
    }
  }

  /** How often a reader may see a row. */
  public enum Guarantee {
    EXACTLY_ONCE,
    AT_LEAST_ONCE
  }

  public KafkaSinkOptions {
    if (topic == null && format != Format.SPARK) {
      throw new SegueException("`topic` is required.");
    }
    schemas.checkFor(format.schemaType());
    if (schemas.schemaRegistry() != null && schemas.message() != null) {
      throw new SegueException(
          "with `schemaRegistry`, a sink writes the schema's first message, and takes no `message`.");
    }
    Map<String, String> changed = new HashMap<>(properties);
    changed.remove("acks", "all");
    changed.remove("acks", "-1");
    changed.remove("enable.idempotence", "true");
    KafkaConnection.refuseReserved(changed, RESERVED);
  }

  KafkaConnection connection() {
    return new KafkaConnection(String.join(",", bootstrapServers), properties);
  }

  @Override
  public String toString() {
    return "kafka[" + (topic == null ? "each row's topic" : topic) + "]";
  }
}
