package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.formats.json.JsonDecoder;
import dev.segue.formats.text.TimeFormats;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The format of records' values, which creates their decoders. */
public sealed interface ValueFormat extends Serializable
    permits ValueFormat.Raw, ValueFormat.Json, AvroValues, DebeziumValues {
  static ValueFormat of(KafkaOptions options, ConnectorContext context) throws IOException {
    return switch (options.format()) {
      case RAW -> new Raw();
      case JSON -> new Json();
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
  record Json() implements ValueFormat {
    @Override
    public RecordValueDecoder decoder(Projection columns, Resources resources) {
      JsonDecoder json = new JsonDecoder(columns, TimeFormats.DEFAULT);
      return new RecordValueDecoder() {
        @Override
        public @Nullable String decode(byte[] bytes, int start, int length) {
          return json.decode(bytes, start, length);
        }

        @Override
        public Batch flush() {
          return json.flush();
        }

        @Override
        public String show(byte[] value) {
          return new String(value, UTF_8);
        }

        @Override
        public List<String> takeUnknownFields() {
          return json.takeUnknownFields();
        }
      };
    }
  }
}
