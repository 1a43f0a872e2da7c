package dev.segue.formats.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Fields' default values. */
final class Defaults {
  private Defaults() {}

  /** A default in Avro's binary encoding. Null if there is none, or it does not fit its field. */
  static byte @Nullable [] encode(Schema.Field field) {
    if (!field.hasDefaultValue()) {
      return null;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(field.schema())
          .write(
              GenericData.get().getDefaultValue(field),
              EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    } catch (IOException | RuntimeException misfit) {
      return null;
    }
  }

  /**
   * A default as text: its bytes in Base64, a space, and its schema. Null if it would give null.
   */
  static @Nullable String describe(Schema.Field field) {
    byte[] bytes = encode(field);
    return bytes == null || GenericData.get().getDefaultValue(field) == null
        ? null
        : Base64.getEncoder().encodeToString(bytes) + " " + field.schema();
  }

  static Schema schemaOf(String described) {
    return AvroSchemas.parse(described.substring(described.indexOf(' ') + 1));
  }

  static byte[] bytesOf(String described) {
    return Base64.getDecoder().decode(described.substring(0, described.indexOf(' ')));
  }
}
