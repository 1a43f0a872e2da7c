package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.formats.avro.DebeziumAvro;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.json.DebeziumJson;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TimeFormats;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's events, whose headers tie the halves of a key change together.
 *
 * @param avro null for JSON
 */
public record DebeziumValues(
    List<String> keys, @Nullable AvroValues avro, TimeFormats times, @Nullable String encoding)
    implements ValueFormat {
  private static final String OLD_KEY = "__debezium.oldkey";
  private static final String NEW_KEY = "__debezium.newkey";

  static DebeziumValues of(KafkaOptions options, ConnectorContext context) throws IOException {
    return new DebeziumValues(
        options.keys().stream().map(ColumnName::name).toList(),
        options.hasAvroSchema() ? AvroValues.of(options, context) : null,
        options.times(),
        options.encoding());
  }

  @Override
  public void check() throws IOException {
    if (avro != null) {
      avro.check();
    }
  }

  @Override
  public RecordValueDecoder decoder(Projection columns, Resources resources) {
    return new Decoder(
        new DebeziumRows(columns, keys, DebeziumRows.Order.PARTITIONED, times), resources);
  }

  private final class Decoder implements RecordValueDecoder {
    private final DebeziumRows rows;
    private final DebeziumJson json = new DebeziumJson();
    private final AvroValues.Framed events;
    private DebeziumRows.Link link = DebeziumRows.Link.NONE;
    private int rowsBefore;

    Decoder(DebeziumRows rows, Resources resources) {
      this.rows = rows;
      Charset charset = TextEncoding.named(encoding);
      TextEncoding.Parser text =
          (bytes, start, length) -> json.decode(bytes, start, length, link, rows);
      DebeziumAvro records = new DebeziumAvro();
      events =
          avro == null
              ? (bytes, start, length) -> TextEncoding.asUtf8(bytes, start, length, charset, text)
              : avro.unframing(
                  resources,
                  (schema, bytes, start, length) ->
                      records.decode(schema, bytes, start, length, link, rows));
    }

    @Override
    public void expect(Headers headers) {
      Header oldKey = headers.lastHeader(OLD_KEY);
      link =
          new DebeziumRows.Link(
              headers.lastHeader(NEW_KEY) != null,
              oldKey == null || oldKey.value() == null ? null : json.readKey(oldKey.value()));
    }

    @Override
    public @Nullable String decode(byte[] bytes, int start, int length) throws IOException {
      rowsBefore = rows.size();
      return length == 0 ? null : events.decode(bytes, start, length);
    }

    @Override
    public int addedRows() {
      return rows.size() - rowsBefore;
    }

    @Override
    public Batch flush() {
      return rows.flush();
    }

    @Override
    public String show(byte[] value) {
      return avro == null ? new String(value, UTF_8) : Base64.getEncoder().encodeToString(value);
    }

    @Override
    public List<String> takeUnknownFields() {
      return rows.takeUnknownFields();
    }
  }
}
