package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.ScalarText;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Writes values of one type as JSON. Instances are safe for use by several threads. */
public final class JsonValueWriter {
  /** How timestamps are spelled. Both are ISO 8601 in UTC. */
  public enum TimestampStyle {
    /** With as many digits of fraction as the value needs: none, three or six. */
    EXACT,
    /** With three digits of fraction, as Spark's {@code to_json}. */
    MILLISECONDS
  }

  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final TimestampStyle style;
  private final boolean keepsNullFields;
  private final boolean quoted;
  private final JsonValueWriter[] children;
  private final byte[][] names;

  /** A writer that leaves out the null fields of structs. */
  public JsonValueWriter(DataType type, TimestampStyle style) {
    this(type, style, false);
  }

  public JsonValueWriter(DataType type, TimestampStyle style, boolean keepsNullFields) {
    this.style = style;
    this.keepsNullFields = keepsNullFields;
    quoted = !type.isNumeric() && type != Primitive.BOOLEAN;
    List<DataType> parts = partsOf(type);
    children = new JsonValueWriter[parts.size()];
    names = new byte[type instanceof StructType ? parts.size() : 0][];
    for (int i = 0; i < children.length; i++) {
      children[i] = new JsonValueWriter(parts.get(i), style, keepsNullFields);
      if (type instanceof StructType struct) {
        names[i] = nameToken(struct.name(i));
      }
    }
  }

  private static List<DataType> partsOf(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream().map(Field::type).toList();
    }
    if (type instanceof MapType map) {
      return List.of(map.key(), map.value());
    }
    return type instanceof ArrayType array ? List.of(array.element()) : List.of();
  }

  private static byte[] nameToken(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    ByteWriter token = new ByteWriter(bytes.length + 3);
    JsonStrings.quote(bytes, 0, bytes.length, token);
    token.writeByte(':');
    return token.toByteArray();
  }

  /** Writes one row of a vector of this writer's type. */
  public void write(Vector vector, int row, ByteWriter out) {
    if (vector.isNull(row)) {
      out.write(NULL);
    } else if (vector instanceof BytesVector text && text.type() == Primitive.STRING) {
      JsonStrings.quote(text.data(), text.start(row), text.length(row), out);
    } else if (children.length == 0 && !(vector instanceof StructVector)) {
      writeScalar(vector, row, out);
    } else {
      writeNested(vector, row, out);
    }
  }

  private void writeScalar(Vector vector, int row, ByteWriter out) {
    if (!quoted
        && !(vector instanceof DoubleVector doubles && !Double.isFinite(doubles.values()[row]))) {
      ScalarText.write(vector, row, out);
      return;
    }
    out.writeByte('"');
    if (style == TimestampStyle.MILLISECONDS && vector.type().isTimestamp()) {
      Timestamps.formatLocalIsoMillis(((LongVector) vector).values()[row], out);
      if (vector.type() == Primitive.TIMESTAMP) {
        out.writeByte('Z');
      }
    } else {
      ScalarText.write(vector, row, out);
    }
    out.writeByte('"');
  }

  private void writeNested(Vector vector, int row, ByteWriter out) {
    if (vector instanceof StructVector struct) {
      writeObject(struct.fields(), row, out);
    } else if (vector instanceof ArrayVector array) {
      writeArray(array, row, out);
    } else {
      writeMap((MapVector) vector, row, out);
    }
  }

  void writeObject(List<Vector> fields, int row, ByteWriter out) {
    out.writeByte('{');
    int empty = out.size();
    for (int i = 0; i < children.length; i++) {
      Vector field = fields.get(i);
      if (keepsNullFields || !field.isNull(row)) {
        separate(empty, out);
        out.write(names[i]);
        children[i].write(field, row, out);
      }
    }
    out.writeByte('}');
  }

  private void writeArray(ArrayVector array, int row, ByteWriter out) {
    out.writeByte('[');
    int empty = out.size();
    for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
      separate(empty, out);
      children[0].write(array.elements(), i, out);
    }
    out.writeByte(']');
  }

  private void writeMap(MapVector map, int row, ByteWriter out) {
    out.writeByte('{');
    int empty = out.size();
    for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
      separate(empty, out);
      int start = out.size();
      children[0].write(map.keys(), i, out);
      if (out.array()[start] != '"') {
        byte[] key = Arrays.copyOfRange(out.array(), start, out.size());
        out.resize(start);
        JsonStrings.quote(key, 0, key.length, out);
      }
      out.writeByte(':');
      children[1].write(map.values(), i, out);
    }
    out.writeByte('}');
  }

  private static void separate(int sizeWhenEmpty, ByteWriter out) {
    if (out.size() > sizeWhenEmpty) {
      out.writeByte(',');
    }
  }
}
