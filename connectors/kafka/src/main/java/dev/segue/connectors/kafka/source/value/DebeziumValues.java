package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.avro.DebeziumAvro;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.json.DebeziumJson;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.source.Projection;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's events, whose headers tie the halves of a key change together.
 *
 * @param avro null for JSON
 */
record DebeziumValues(
    List<String> keys,
    TimeFormats times,
    @Nullable String encoding,
    TypeOrigin origin,
    @Nullable AvroWriters avro)
    implements ValueFormat {
  private static final String OLD_KEY = "__debezium.oldkey";
  private static final String NEW_KEY = "__debezium.newkey";

  @Override
  public RecordValueDecoder decoder(Projection columns, Resources resources) {
    DebeziumRows rows =
        new DebeziumRows(columns, keys, DebeziumRows.Order.PARTITIONED, times, origin);
    Charset charset = requireNonNullElse(TextEncoding.named(encoding), UTF_8);
    return new RecordValueDecoder(
        new Events(rows, charset, resources),
        rows::size,
        rows::flush,
        rows::takeUnknownFields,
        avro == null ? charset : null);
  }

  private final class Events implements PayloadReader {
    private final DebeziumJson json = new DebeziumJson();
    private final PayloadReader payloads;
    private DebeziumRows.Link link = DebeziumRows.Link.NONE;

    Events(DebeziumRows rows, Charset charset, Resources resources) {
      DebeziumAvro records = new DebeziumAvro();
      TextEncoding.Parser text =
          (bytes, start, length) -> json.decode(bytes, start, length, link, rows);
      payloads =
          avro == null
              ? PayloadReader.bare(
                  text,
                  (parser, bytes, start, length) ->
                      TextEncoding.asUtf8(bytes, start, length, charset, parser))
              : avro.reader(
                  resources,
                  (schema, bytes, start, length) ->
                      records.decode(schema, bytes, start, length, link, rows));
    }

    @Override
    public @Nullable String read(Headers headers, byte[] bytes, int start, int length)
        throws IOException {
      Header oldKey = headers.lastHeader(OLD_KEY);
      link =
          new DebeziumRows.Link(
              headers.lastHeader(NEW_KEY) != null,
              oldKey == null || oldKey.value() == null ? null : json.readKey(oldKey.value()));
      return length == 0 ? null : payloads.read(headers, bytes, start, length);
    }
  }
}
