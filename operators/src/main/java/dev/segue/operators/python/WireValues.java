package dev.segue.operators.python;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values as the JSON that {@code values.py} reads and writes. Dates are days, times and intervals
 * are microseconds or months, decimals are text, bytes are Base64, a struct is an array of its
 * fields, and a map is an array of pairs.
 */
final class WireValues {
  private WireValues() {}

  static void write(DataType type, @Nullable Object value, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (type.isNested()) {
      json.writeStartArray();
      writeItems(type, value, json);
      json.writeEndArray();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof byte[] bytes) {
      json.writeBinary(bytes);
    } else if (type.isFloating()) {
      json.writeNumber(((Number) value).doubleValue());
    } else if (type == Primitive.STRING || type instanceof DecimalType) {
      json.writeString(value.toString());
    } else {
      json.writeNumber(Values.unbox(type, value));
    }
  }

  /** Writes the fields {@code size} and {@code columns}. */
  static void writeRows(Batch rows, StructType schema, JsonGenerator json) throws IOException {
    json.writeNumberField("size", rows.size());
    json.writeArrayFieldStart("columns");
    for (int column = 0; column < schema.size(); column++) {
      json.writeStartArray();
      for (int row = 0; row < rows.size(); row++) {
        write(schema.type(column), rows.column(column).value(row), json);
      }
      json.writeEndArray();
    }
    json.writeEndArray();
  }

  /** Reads the value that starts at the current token. The worker has checked it. */
  static @Nullable Object read(DataType type, JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    } else if (type instanceof MapType map) {
      return readPairs(map, json);
    } else if (type.isNested()) {
      List<@Nullable Object> items = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(
            read(
                type instanceof StructType struct
                    ? struct.type(items.size())
                    : ((ArrayType) type).element(),
                json));
      }
      return items;
    } else if (type instanceof DecimalType) {
      return new BigDecimal(json.getText());
    } else if (type instanceof IntervalType) {
      return Values.box(type, json.getLongValue());
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> json.getBooleanValue();
      case FLOAT, DOUBLE -> json.getDoubleValue();
      case STRING -> json.getText();
      case BINARY -> json.getBinaryValue();
      default -> Values.box(type, json.getLongValue());
    };
  }

  /** Writes lists and maps of constants, each with its type. */
  static void writeTree(Node node, JsonGenerator json) throws IOException {
    json.writeStartObject();
    if (node instanceof Node.Items list) {
      json.writeArrayFieldStart("list");
      for (Node item : list.items()) {
        writeTree(item, json);
      }
      json.writeEndArray();
    } else if (node instanceof Node.Entries map) {
      json.writeObjectFieldStart("map");
      for (Map.Entry<String, Node> entry : map.entries().entrySet()) {
        json.writeFieldName(entry.getKey());
        writeTree(entry.getValue(), json);
      }
      json.writeEndObject();
    } else {
      Expression.Literal constant = NodeReader.read(node, Expression.Literal.class);
      writeType("type", constant.type(), json);
      json.writeFieldName("value");
      write(constant.type(), constant.value(), json);
    }
    json.writeEndObject();
  }

  static void writeType(String key, DataType type, JsonGenerator json) throws IOException {
    json.writeFieldName(key);
    writeType(type, json);
  }

  private static void writeType(DataType type, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", type.toString());
    json.writeStringField(
        "kind",
        type instanceof IntervalType interval && interval.countsMonths()
            ? "months"
            : type.toString().split("[<( ]", 2)[0]);
    if (type instanceof DecimalType decimal) {
      json.writeNumberField("precision", decimal.precision());
      json.writeNumberField("scale", decimal.scale());
    } else if (type instanceof ArrayType array) {
      writeType("element", array.element(), json);
    } else if (type instanceof MapType map) {
      writeType("key", map.key(), json);
      writeType("value", map.value(), json);
    } else if (type instanceof StructType struct) {
      json.writeArrayFieldStart("fields");
      for (int i = 0; i < struct.size(); i++) {
        json.writeStartArray();
        json.writeString(struct.name(i));
        writeType(struct.type(i), json);
        json.writeEndArray();
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  private static void writeItems(DataType type, Object value, JsonGenerator json)
      throws IOException {
    if (type instanceof ArrayType array) {
      for (Object element : (List<?>) value) {
        write(array.element(), element, json);
      }
    } else if (type instanceof MapType map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeStartArray();
        write(map.key(), entry.getKey(), json);
        write(map.value(), entry.getValue(), json);
        json.writeEndArray();
      }
    } else {
      StructType struct = (StructType) type;
      for (int i = 0; i < struct.size(); i++) {
        write(struct.type(i), ((StructValue) value).values().get(i), json);
      }
    }
  }

  private static Object readPairs(MapType type, JsonParser json) throws IOException {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      json.nextToken();
      Object key = read(type.key(), json);
      json.nextToken();
      entries.put(key, read(type.value(), json));
      json.nextToken();
    }
    return entries;
  }
}
