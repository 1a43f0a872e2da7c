package dev.segue.connectors.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.OptionFiles;
import dev.segue.formats.avro.AvroSchemas;
import dev.segue.formats.protobuf.ProtobufLibraries;
import dev.segue.formats.protobuf.ProtobufSchema;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that say where the schema of a topic's values is. */
public record SchemaOptions(
    @Property(
            value =
                "The registry of values in Confluent's framing: a URL, or a map with `url` and its credentials.",
            secret = true)
        @Nullable RegistryOptions schemaRegistry,
    @Property("The schema file of Avro values.") @Nullable String avroSchema,
    @Property(
            "The descriptor set of bare Protobuf values, from `protoc --include_imports --descriptor_set_out`.")
        @Nullable String descriptor,
    @Property("The name of the Protobuf message that has the columns.") @Nullable String message) {

  /** The keys of these options. */
  public static final Set<String> KEYS =
      Set.of("schemaRegistry", "avroSchema", "descriptor", "message");

  /** Throws unless they fit values of a type, which is null for values that have no schema. */
  public void checkFor(@Nullable SchemaType type) {
    refuseIf(avroSchema != null && type != SchemaType.AVRO, "`avroSchema` needs `format: avro`.");
    refuseIf(
        descriptor != null && type != SchemaType.PROTOBUF,
        "`descriptor` needs `format: protobuf`.");
    refuseIf(message != null && type != SchemaType.PROTOBUF, "`message` needs `format: protobuf`.");
    refuseIf(
        descriptor != null && message == null,
        "`descriptor` needs `message`, the name of the values' type.");
    refuseIf(type == null && schemaRegistry != null, "this `format` takes no `schemaRegistry`.");
    refuseIf(
        type == SchemaType.AVRO && avroSchema == null && schemaRegistry == null,
        "`format: avro` needs either `avroSchema` or `schemaRegistry`.");
    refuseIf(
        type == SchemaType.PROTOBUF && (descriptor == null) == (schemaRegistry == null),
        "`format: protobuf` needs either `schemaRegistry`, or `descriptor` and `message`.");
    if (type == SchemaType.PROTOBUF) {
      ProtobufLibraries.require();
    }
  }

  /** Whether they say where to find the schema of Avro values. */
  public boolean hasAvro() {
    return avroSchema != null || schemaRegistry != null;
  }

  /** Throws unless the files can be read and the registry answers. */
  public void check(ConnectorContext context) throws IOException {
    RegistryAddress address = registry(context);
    if (address != null) {
      try (SchemaRegistry client = new SchemaRegistry(address)) {
        client.check();
      }
    } else if (avroSchema != null) {
      readAvro(context);
    } else if (descriptor != null) {
      readProtobuf(context);
    }
  }

  /** The registry, if there is one. */
  public @Nullable RegistryAddress registry(ConnectorContext context) throws IOException {
    return schemaRegistry == null ? null : RegistryAddress.of(schemaRegistry, context);
  }

  /** The text of {@code avroSchema}, which must be given. */
  public String readAvro(ConnectorContext context) throws IOException {
    String schema =
        new String(OptionFiles.read("avroSchema", requireNonNull(avroSchema), context), UTF_8);
    try {
      AvroSchemas.isRecord(schema);
      return schema;
    } catch (SegueException e) {
      throw e.within(context.display(context.resolve(avroSchema)));
    }
  }

  /** The message of {@code descriptor}, which must be given. */
  public ProtobufSchema readProtobuf(ConnectorContext context) throws IOException {
    byte[] set = OptionFiles.read("descriptor", requireNonNull(descriptor), context);
    try {
      return ProtobufSchema.ofDescriptorSet(set, requireNonNull(message));
    } catch (SegueException e) {
      throw e.within(context.display(context.resolve(descriptor)));
    }
  }

  private static void refuseIf(boolean wrong, String problem) {
    if (wrong) {
      throw new SegueException(problem);
    }
  }
}
