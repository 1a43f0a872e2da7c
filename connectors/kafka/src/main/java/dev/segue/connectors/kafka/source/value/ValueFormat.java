package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.formats.json.JsonDecoder;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TimeFormats;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of records' values, which creates their decoders. */
public sealed interface ValueFormat extends Serializable
    permits ValueFormat.Raw, ValueFormat.Json, AvroValues, DebeziumValues {
  static ValueFormat of(KafkaOptions options, ConnectorContext context) throws IOException {
    return switch (options.format()) {
      case RAW -> new Raw();
      case JSON -> new Json(options.times(), options.encoding());
      case AVRO -> AvroValues.of(options, context);
      case DEBEZIUM -> DebeziumValues.of(options, context);
    };
  }

  /** A decoder for the schema's columns; none if values are not parsed. */
  @Nullable RecordValueDecoder decoder(Projection columns, Resources resources);

  /** Checks that whatever it depends on can be reached. */
  default void check() throws IOException {}

  /** The value stays bytes. */
  record Raw() implements ValueFormat {
    @Override
    public @Nullable RecordValueDecoder decoder(Projection columns, Resources resources) {
      return null;
    }
  }

  /** The value is one JSON object. */
  record Json(TimeFormats times, @Nullable String encoding) implements ValueFormat {
    @Override
    public RecordValueDecoder decoder(Projection columns, Resources resources) {
      JsonDecoder json = new JsonDecoder(columns, times);
      Charset charset = TextEncoding.named(encoding);
      return new RecordValueDecoder() {
        private int rowsBefore;

        @Override
        public @Nullable String decode(byte[] bytes, int start, int length) throws IOException {
          rowsBefore = json.size();
          return TextEncoding.asUtf8(bytes, start, length, charset, json::decode);
        }

        @Override
        public int addedRows() {
          return json.size() - rowsBefore;
        }

        @Override
        public Batch flush() {
          return json.flush();
        }

        @Override
        public String show(byte[] value) {
          return new String(value, requireNonNullElse(charset, UTF_8));
        }

        @Override
        public List<String> takeUnknownFields() {
          return json.takeUnknownFields();
        }
      };
    }
  }
}
