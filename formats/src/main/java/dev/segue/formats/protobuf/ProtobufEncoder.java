package dev.segue.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.UninitializedMessageException;
import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Encodes rows as messages. Columns match fields by name, and a null leaves its field unset. */
public final class ProtobufEncoder {
  private final Function<List<?>, DynamicMessage> rows;

  /** Plans the encoding, or throws if the message cannot hold the columns. */
  public ProtobufEncoder(StructType columns, ProtobufSchema schema) {
    rows = struct(columns, schema.message(), "");
  }

  /** Writes a row, or throws if its message cannot hold one of its values. */
  public void write(Batch batch, int row, ByteWriter out) {
    out.write(rows.apply(batch.row(row)).toByteArray());
  }

  private static Function<List<?>, DynamicMessage> struct(
      StructType struct, Descriptor message, String prefix) {
    List<FieldDescriptor> fields = new ArrayList<>();
    List<Function<Object, Object>> writers = new ArrayList<>();
    for (int index = 0; index < struct.size(); index++) {
      FieldDescriptor field = ProtobufDecoder.named(message, struct.name(index));
      if (field == null) {
        throw new SegueException(
            "the message `"
                + message.getFullName()
                + "` lacks the field `"
                + struct.name(index)
                + "`");
      }
      fields.add(field);
      writers.add(field(struct.type(index), field, prefix + struct.name(index)));
    }
    return values -> {
      DynamicMessage.Builder built = DynamicMessage.newBuilder(message);
      for (int index = 0; index < fields.size(); index++) {
        if (values.get(index) != null) {
          set(built, fields.get(index), writers.get(index).apply(values.get(index)));
        }
      }
      try {
        return built.build();
      } catch (UninitializedMessageException e) {
        throw new SegueException(
            "the required field `" + prefix + e.getMissingFields().get(0) + "` is null", e);
      }
    };
  }

  private static void set(DynamicMessage.Builder message, FieldDescriptor field, Object value) {
    if (field.getContainingOneof() != null && message.hasOneof(field.getContainingOneof())) {
      throw new SegueException(
          "more than one field of the oneof `"
              + field.getContainingOneof().getName()
              + "` has a value");
    }
    message.setField(field, value);
  }

  private static Function<Object, Object> field(DataType type, FieldDescriptor field, String path) {
    if (field.isMapField() && type instanceof MapType map) {
      Descriptor entry = field.getMessageType();
      Function<Object, Object> keys = element(map.key(), entry.findFieldByNumber(1), path);
      Function<Object, Object> values = element(map.value(), entry.findFieldByNumber(2), path);
      return entries ->
          ((Map<?, ?>) entries)
              .entrySet().stream()
                  .map(
                      each ->
                          ProtobufScalar.message(
                              entry,
                              keys.apply(each.getKey()),
                              values.apply(present(each.getValue(), path))))
                  .toList();
    } else if (field.isRepeated() && type instanceof ArrayType array) {
      Function<Object, Object> elements = element(array.element(), field, path);
      return list ->
          ((List<?>) list).stream().map(each -> elements.apply(present(each, path))).toList();
    } else if (field.isRepeated() && type != Primitive.VOID) {
      throw mismatch(type, field, path);
    }
    return element(type, field, path);
  }

  private static Function<Object, Object> element(
      DataType type, FieldDescriptor field, String path) {
    ProtobufScalar scalar = ProtobufScalar.of(field);
    if (type == Primitive.VOID) {
      return value -> value;
    } else if (scalar != null && Conversions.exists(type, scalar.type())) {
      return value -> write(value, type, scalar, path);
    } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && type instanceof StructType struct) {
      Function<List<?>, DynamicMessage> fields =
          struct(struct, ProtobufTypes.messageOf(field), path + ".");
      return value -> fields.apply(((StructValue) value).values());
    }
    throw mismatch(type, field, path);
  }

  private static Object write(Object value, DataType type, ProtobufScalar scalar, String path) {
    try {
      return scalar.write().apply(Conversions.require(value, type, scalar.type()));
    } catch (SegueException e) {
      throw e.within("column `" + path + "`");
    } catch (NumberFormatException e) {
      throw new SegueException("column `" + path + "`: `" + value + "` does not fit its field", e);
    }
  }

  private static Object present(@Nullable Object element, String path) {
    if (element == null) {
      throw new SegueException(
          "column `" + path + "` has a null element, which Protobuf cannot hold");
    }
    return element;
  }

  private static SegueException mismatch(DataType type, FieldDescriptor field, String path) {
    return new SegueException(
        "column `"
            + path
            + "` is "
            + type
            + ", which the field `"
            + field.getFullName()
            + "` cannot hold");
  }
}
