package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.connectors.kafka.source.Subscription;
import dev.segue.formats.avro.AvroDecoder;
import dev.segue.formats.avro.AvroSchemas;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Base64;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Avro values: bare ones of one schema, or ones in Confluent's framing, where a zero byte and a
 * four-byte id in front name a schema in a registry.
 */
public record AvroValues(@Nullable String schema, KafkaOptions.@Nullable Registry registry)
    implements ValueFormat {
  private static final int FRAME_BYTES = 5;

  /** Decodes a record's value, or tells what is wrong with it. */
  interface Framed {
    @Nullable String decode(byte[] bytes, int start, int length) throws IOException;
  }

  /** The same for the Avro inside a value, with its writer's schema. */
  interface Unframed {
    @Nullable String decode(String schema, byte[] bytes, int start, int length);
  }

  public static AvroValues of(KafkaOptions options, ConnectorContext context) throws IOException {
    if (options.avroSchema() == null) {
      return new AvroValues(null, options.schemaRegistry());
    }
    String path = context.resolve(options.avroSchema());
    if (context.storage().stat(path).filter(file -> !file.isFolder()).isEmpty()) {
      throw new SegueException("`avroSchema`: there is no file `" + context.display(path) + "`.");
    }
    String schema = new String(context.storage().readAll(path), UTF_8);
    try {
      AvroSchemas.toStruct(schema);
    } catch (SegueException e) {
      throw e.within(context.display(path));
    }
    return new AvroValues(schema, null);
  }

  /**
   * The columns of the schema file, or of the newest schemas that are registered for the topics.
   */
  public StructType columns(KafkaOptions options, Function<String, StructType> columnsOf)
      throws IOException {
    if (schema != null) {
      return columnsOf.apply(schema);
    }
    StructType columns = StructType.EMPTY;
    try (SchemaRegistry client = new SchemaRegistry(requireNonNull(registry));
        ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      for (String topic : Subscription.of(options).require(admin).keySet()) {
        String newest = client.newest(topic + "-value");
        StructType known = columns;
        columns =
            newest == null
                ? known
                : known.plus(
                    columnsOf.apply(newest).fields().stream()
                        .filter(field -> known.find(field.name()) < 0)
                        .toList());
      }
    }
    if (columns.size() == 0) {
      throw new SegueException(
          "the schema registry at "
              + registry
              + " has no subject `TOPIC-value` for "
              + Subscription.of(options)
              + ". Give the columns in `schema`.");
    }
    return columns;
  }

  @Override
  public void check() throws IOException {
    if (registry != null) {
      try (SchemaRegistry client = new SchemaRegistry(registry)) {
        client.check();
      }
    }
  }

  @Override
  public RecordValueDecoder decoder(Projection columns, Resources resources) {
    AvroDecoder avro = new AvroDecoder(columns);
    Framed values = unframing(resources, avro::decode);
    return new RecordValueDecoder() {
      @Override
      public @Nullable String decode(byte[] bytes, int start, int length) throws IOException {
        return values.decode(bytes, start, length);
      }

      @Override
      public Batch flush() {
        return avro.flush();
      }

      @Override
      public String show(byte[] value) {
        return Base64.getEncoder().encodeToString(value);
      }
    };
  }

  /** Finds each value's schema, for a decoder of bare Avro. */
  Framed unframing(Resources resources, Unframed avro) {
    SchemaRegistry client =
        registry == null
            ? null
            : resources.shared(
                SchemaRegistry.class, SchemaRegistry.class, () -> new SchemaRegistry(registry));
    return new Framed() {
      private int lastId;
      private @Nullable String lastSchema;

      @Override
      public @Nullable String decode(byte[] bytes, int start, int length) throws IOException {
        if (client == null) {
          return avro.decode(requireNonNull(schema), bytes, start, length);
        } else if (length < FRAME_BYTES || bytes[start] != 0) {
          return "the value does not start with a zero byte and a schema id, as Confluent's framing does. Bare Avro needs `avroSchema`";
        }
        int id = Integer.reverseBytes(LittleEndian.readInt(bytes, start + 1));
        if (lastSchema == null || id != lastId) {
          lastSchema = client.byId(id);
          lastId = id;
        }
        return lastSchema == null
            ? "the schema registry has no Avro schema with the id " + id
            : avro.decode(lastSchema, bytes, start + FRAME_BYTES, length - FRAME_BYTES);
      }
    };
  }
}
