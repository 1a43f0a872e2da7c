package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.registry.Framing;
import dev.segue.connectors.kafka.registry.RegisteredSchema;
import dev.segue.connectors.kafka.registry.RegistryAddress;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.formats.avro.AvroDecoder;
import dev.segue.formats.avro.ReaderSchema;
import dev.segue.formats.json.JsonDecoder;
import dev.segue.formats.protobuf.ProtobufDecoder;
import dev.segue.formats.protobuf.ProtobufSchema;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.Projection;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of records' values, which creates their decoders. */
public sealed interface ValueFormat extends Serializable
    permits ValueFormat.Raw,
        ValueFormat.Json,
        ValueFormat.Avro,
        ValueFormat.Protobuf,
        DebeziumValues {

  /**
   * The format that some options give.
   *
   * @param notes those of the columns. Without any, the newest schemas say what was renamed, and
   *     what the defaults are
   */
  static ValueFormat of(
      KafkaOptions options, TypeOrigin origin, @Nullable Node notes, ConnectorContext context)
      throws IOException {
    SchemaOptions given = options.schemas();
    RegistryAddress registry = given.registry(context);
    AvroWriters writers =
        new AvroWriters(given.avroSchema() == null ? null : given.readAvro(context), registry);
    boolean isResolved =
        options.format() == KafkaOptions.Format.AVRO
            || options.format() == KafkaOptions.Format.PROTOBUF;
    Node known =
        notes == null && registry != null && isResolved
            ? new ValueSchemas(options, context).findNotes()
            : notes;
    return switch (options.format()) {
      case RAW -> new Raw();
      case JSON -> new Json(options.times(), options.encoding(), origin, registry);
      case AVRO -> new Avro(writers, notes == null ? readerOf(known).asHints() : readerOf(notes));
      case PROTOBUF ->
          new Protobuf(
              registry,
              registry == null
                  ? List.of(given.readProtobuf(context).pack())
                  : known instanceof Node.Items packed
                      ? packed.items().stream()
                          .map(each -> NodeReader.read(each, String.class))
                          .toList()
                      : List.of());
      case DEBEZIUM ->
          new DebeziumValues(
              options.keys().stream().map(ColumnName::name).toList(),
              options.times(),
              options.encoding(),
              origin,
              given.hasAvro() ? writers : null);
    };
  }

  /** A topic that was first read as Protobuf keeps its list of messages, which Avro cannot use. */
  private static ReaderSchema readerOf(@Nullable Node notes) {
    return notes instanceof Node.Items ? ReaderSchema.NONE : ReaderSchema.of(notes);
  }

  /** A decoder for the schema's columns; none if values are not parsed. */
  @Nullable RecordValueDecoder decoder(Projection columns, Resources resources);

  /** The value stays bytes. */
  record Raw() implements ValueFormat {
    @Override
    public @Nullable RecordValueDecoder decoder(Projection columns, Resources resources) {
      return null;
    }
  }

  /** The value is one JSON object. */
  record Json(
      TimeFormats times,
      @Nullable String encoding,
      TypeOrigin origin,
      @Nullable RegistryAddress registry)
      implements ValueFormat {
    @Override
    public RecordValueDecoder decoder(Projection columns, Resources resources) {
      JsonDecoder json = new JsonDecoder(columns, times, origin);
      Charset charset = TextEncoding.named(encoding);
      Framing.Payloads<TextEncoding.Parser> payloads =
          (text, bytes, start, length) -> TextEncoding.asUtf8(bytes, start, length, charset, text);
      TextEncoding.Parser parser = json::decode;
      PayloadReader values =
          registry == null
              ? PayloadReader.bare(parser, payloads)
              : new Framing<>(
                      registry, resources, SchemaType.JSON, (schema, indexes) -> parser, payloads)
                  ::decode;
      return new RecordValueDecoder(
          values,
          json::size,
          json::flush,
          json::takeUnknownFields,
          requireNonNullElse(charset, UTF_8));
    }
  }

  /** The value is one Avro datum. */
  record Avro(AvroWriters writers, ReaderSchema reader) implements ValueFormat {
    @Override
    public RecordValueDecoder decoder(Projection columns, Resources resources) {
      AvroDecoder avro = new AvroDecoder(columns, reader);
      return new RecordValueDecoder(
          writers.reader(resources, avro::decode),
          avro::size,
          avro::flush,
          avro::takeUnknownFields,
          null);
    }
  }

  /**
   * The value is one Protobuf message.
   *
   * @param messages those that the columns come from, packed. Without a registry, every value is of
   *     the first
   */
  record Protobuf(@Nullable RegistryAddress registry, List<String> messages)
      implements ValueFormat {
    @Override
    public RecordValueDecoder decoder(Projection columns, Resources resources) {
      List<ProtobufSchema> readers = messages.stream().map(ProtobufSchema::unpack).toList();
      ProtobufDecoder protobuf = new ProtobufDecoder(columns, readers);
      PayloadReader values =
          registry == null
              ? PayloadReader.bare(readers.get(0), protobuf::decode)
              : new Framing<>(
                      registry,
                      resources,
                      SchemaType.PROTOBUF,
                      RegisteredSchema::protobuf,
                      protobuf::decode)
                  ::decode;
      return new RecordValueDecoder(
          values, protobuf::size, protobuf::flush, protobuf::takeUnknownFields, null);
    }
  }
}
