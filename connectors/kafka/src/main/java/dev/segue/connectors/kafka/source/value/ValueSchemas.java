package dev.segue.connectors.kafka.source.value;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.registry.Framing;
import dev.segue.connectors.kafka.registry.RegisteredSchema;
import dev.segue.connectors.kafka.registry.RegistryAddress;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.registry.SchemaRegistry;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.connectors.kafka.source.Subscription;
import dev.segue.formats.avro.AvroColumns;
import dev.segue.formats.avro.DebeziumAvro;
import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.formats.json.JsonSchemaTypes;
import dev.segue.formats.protobuf.ProtobufSchema;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a topic's columns in a schema file, or in the newest schemas that a registry has for it.
 */
public final class ValueSchemas {
  private final KafkaOptions options;
  private final ConnectorContext context;

  public ValueSchemas(KafkaOptions options, ConnectorContext context) {
    this.options = options;
    this.context = context;
  }

  /** The columns. It throws if there is no schema to take them from. */
  public SourceColumns require() throws IOException {
    SourceColumns columns = find();
    if (columns.schema().size() == 0 && columns.unsupported().isEmpty()) {
      RegistryAddress registry = options.schemas().registry(context);
      throw new SegueException(
          (registry == null
                  ? "the schema has no fields"
                  : registry
                      + " has no subject `TOPIC-value` with fields for "
                      + Subscription.of(options))
              + ". Give the columns in `schema`.");
    }
    return columns;
  }

  /**
   * The notes that the columns would have; null if the schemas cannot be read. Declared columns
   * work without notes, since a user may not be allowed to read the subjects.
   */
  @Nullable Node findNotes() throws IOException {
    try {
      return find().notes();
    } catch (SegueException e) {
      if (e instanceof UnavailableException) {
        throw e;
      }
      return null;
    }
  }

  /** The columns, which are none if no topic has a subject yet. */
  private SourceColumns find() throws IOException {
    SchemaOptions given = options.schemas();
    if (options.format() == KafkaOptions.Format.JSON) {
      return unionOf(
          newest(SchemaType.JSON).stream()
              .map(schema -> SourceColumns.of(JsonSchemaTypes.columnsOf(schema.text())))
              .toList());
    } else if (options.format() == KafkaOptions.Format.PROTOBUF) {
      return given.descriptor() != null ? given.readProtobuf(context).columns() : ofMessages();
    }
    List<String> schemas =
        given.avroSchema() != null
            ? List.of(given.readAvro(context))
            : newest(SchemaType.AVRO).stream().map(RegisteredSchema::avro).toList();
    if (options.format() == KafkaOptions.Format.DEBEZIUM) {
      return unionOf(
          schemas.stream()
              .map(schema -> SourceColumns.of(DebeziumAvro.columnsOf(schema)))
              .toList());
    }
    AvroColumns columns = new AvroColumns();
    schemas.forEach(columns::add);
    return schemas.isEmpty() ? SourceColumns.of(StructType.EMPTY) : columns.columns();
  }

  /** The notes are the messages that the columns come from. */
  private SourceColumns ofMessages() throws IOException {
    List<ProtobufSchema> messages = new ArrayList<>();
    for (RegisteredSchema schema : newest(SchemaType.PROTOBUF)) {
      String name = options.schemas().message();
      messages.add(
          name == null
              ? schema.protobuf(Framing.FIRST_MESSAGE)
              : schema.protobuf(Framing.FIRST_MESSAGE).sibling(name));
    }
    return unionOf(messages.stream().map(ProtobufSchema::columns).toList())
        .withNotes(
            NodeWriter.write(messages.stream().map(ProtobufSchema::pack).distinct().toList()));
  }

  private List<RegisteredSchema> newest(SchemaType type) throws IOException {
    List<RegisteredSchema> found = new ArrayList<>();
    try (SchemaRegistry registry =
            new SchemaRegistry(requireNonNull(options.schemas().registry(context)));
        ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      for (String topic : Subscription.of(options).require(admin).keySet()) {
        RegisteredSchema schema = registry.newest(SchemaRegistry.subjectOf(topic), type);
        if (schema != null) {
          found.add(schema);
        }
      }
    }
    return found;
  }

  private static SourceColumns unionOf(List<SourceColumns> topics) {
    Map<String, String> unsupported = new LinkedHashMap<>();
    topics.forEach(each -> unsupported.putAll(each.unsupported()));
    StructType union =
        topics.stream().map(SourceColumns::schema).reduce(SchemaUnion::of).orElse(StructType.EMPTY);
    unsupported.keySet().removeIf(name -> union.find(name) >= 0);
    return new SourceColumns(union, List.of(), unsupported);
  }
}
