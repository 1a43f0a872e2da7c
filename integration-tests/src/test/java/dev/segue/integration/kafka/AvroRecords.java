package dev.segue.integration.kafka;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Avro's own library, for schemas and data that are written with single quotes. */
final class AvroRecords {
  private AvroRecords() {}

  static String record(String name, String fields) {
    return ("{'type':'record','name':'" + name + "','fields':[" + fields + "]}").replace('\'', '"');
  }

  /** The bytes of a datum in Avro's JSON encoding. */
  static byte[] encode(String schemaJson, String datum) throws IOException {
    Schema schema = new Schema.Parser().setValidateDefaults(false).parse(schemaJson);
    Object value =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, datum.replace('\'', '"')));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  /** The datum that follows a frame, as text. */
  static String decodeFramed(String schemaJson, byte[] value) throws IOException {
    return new GenericDatumReader<>(new Schema.Parser().parse(schemaJson))
        .read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null))
        .toString()
        .replace('"', '\'');
  }
}
