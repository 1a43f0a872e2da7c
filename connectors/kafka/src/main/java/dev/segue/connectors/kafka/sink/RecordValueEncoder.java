package dev.segue.connectors.kafka.sink;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.registry.Framing;
import dev.segue.connectors.kafka.registry.RegisteredSchema;
import dev.segue.connectors.kafka.registry.RegistryAddress;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.registry.SchemaRegistry;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.formats.avro.AvroEncoder;
import dev.segue.formats.avro.DerivedAvro;
import dev.segue.formats.json.JsonEncoder;
import dev.segue.formats.json.JsonSchemaTypes;
import dev.segue.formats.protobuf.DerivedProto;
import dev.segue.formats.protobuf.ProtobufEncoder;
import dev.segue.formats.protobuf.ProtobufSchema;
import dev.segue.formats.text.TextWriter.RowEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes whole rows as records' values.
 *
 * <p>With a registry, they follow the newest schema of the topic's subject. A subject that has
 * none, or one that a sink derived, gets that of the columns. Nobody else's schema is ever
 * replaced.
 */
final class RecordValueEncoder {
  /**
   * How rows are written.
   *
   * @param id that of the schema, or null if it is yet to be registered
   */
  private record Plan(RowEncoder rows, String schema, @Nullable Integer id) {}

  private final KafkaSinkOptions options;
  private final SchemaType type;
  private final SinkContext context;
  private final ByteWriter value = new ByteWriter(1024);
  private @Nullable RowEncoder rows;
  private int frameBytes;

  RecordValueEncoder(KafkaSinkOptions options, SchemaType type, SinkContext context) {
    this.options = options;
    this.type = type;
    this.context = context;
  }

  /** Throws unless the rows fit their schema. It writes nothing. */
  void check() throws IOException {
    try (SchemaRegistry registry = connect()) {
      plan(registry);
    }
  }

  /** Gets ready to encode, and registers the schema if that is needed. */
  void start() throws IOException {
    try (SchemaRegistry registry = connect()) {
      Plan plan = plan(registry);
      value.resize(0);
      if (registry != null) {
        value.write(
            Framing.frameOf(
                type,
                plan.id() == null ? registry.register(subject(), type, plan.schema()) : plan.id()));
      }
      frameBytes = value.size();
      rows = plan.rows();
    }
  }

  byte[] encode(Batch batch, int row) {
    value.resize(frameBytes);
    try {
      requireNonNull(rows, "the sink has not been started").write(batch, row, value);
    } catch (SegueException e) {
      throw e.within("cannot write a row to topic `" + options.topic() + "`")
          .withNote("Give such rows another value, or filter them out.");
    }
    return value.toByteArray();
  }

  private @Nullable SchemaRegistry connect() throws IOException {
    RegistryAddress address = options.schemas().registry(context);
    return address == null ? null : new SchemaRegistry(address);
  }

  private Plan plan(@Nullable SchemaRegistry registry) throws IOException {
    SchemaOptions given = options.schemas();
    RegisteredSchema newest = registry == null ? null : registry.newest(subject(), type);
    if (type == SchemaType.JSON && registry == null) {
      return new Plan(json(StructType.EMPTY), "", null);
    } else if (given.descriptor() != null) {
      return new Plan(protobuf(given.readProtobuf(context)), "", null);
    } else if (given.avroSchema() != null) {
      String schema = given.readAvro(context);
      return new Plan(avro(schema), schema, null);
    } else if (newest == null || isDerived(newest)) {
      String derived = derive(newest);
      return new Plan(rowsOf(new RegisteredSchema(0, type, derived, Map.of())), derived, null);
    }
    try {
      return new Plan(rowsOf(newest), newest.text(), newest.id());
    } catch (SegueException e) {
      throw e.within("the rows do not fit the newest schema of the subject `" + subject() + "`")
          .withNote("Select and cast the columns to fit it, or register a schema that holds them.");
    }
  }

  private boolean isDerived(RegisteredSchema schema) {
    return switch (type) {
      case AVRO -> DerivedAvro.isDerived(schema.avro());
      case JSON -> JsonSchemaTypes.isDerived(schema.text());
      case PROTOBUF -> DerivedProto.isDerived(schema.protobuf(Framing.FIRST_MESSAGE));
    };
  }

  private String derive(@Nullable RegisteredSchema earlier) {
    return switch (type) {
      case AVRO -> DerivedAvro.of(context.schema());
      case JSON -> JsonSchemaTypes.of(context.schema());
      case PROTOBUF ->
          DerivedProto.of(
              context.schema(), earlier == null ? null : earlier.protobuf(Framing.FIRST_MESSAGE));
    };
  }

  private RowEncoder rowsOf(RegisteredSchema schema) {
    return switch (type) {
      case AVRO -> avro(schema.avro());
      case JSON -> json(JsonSchemaTypes.columnsOf(schema.text()));
      case PROTOBUF -> protobuf(schema.protobuf(Framing.FIRST_MESSAGE));
    };
  }

  /** Only the names are checked, and only if the schema lists them. */
  private RowEncoder json(StructType properties) {
    for (String column : context.schema().names()) {
      if (properties.size() > 0 && !properties.names().contains(column)) {
        throw new SegueException("the schema lacks the property `" + column + "`");
      }
    }
    return new JsonEncoder(context.schema());
  }

  private RowEncoder avro(String schema) {
    return new AvroEncoder(context.schema(), schema)::writeRow;
  }

  private RowEncoder protobuf(ProtobufSchema message) {
    return new ProtobufEncoder(context.schema(), message)::write;
  }

  private String subject() {
    return SchemaRegistry.subjectOf(requireNonNull(options.topic()));
  }
}
