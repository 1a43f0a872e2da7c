package dev.segue.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import java.util.HashSet;
import java.util.Set;

/** Gives fields their column types. */
final class ProtobufTypes {
  private final Set<Descriptor> enclosing = new HashSet<>();
  private int fields;

  private ProtobufTypes() {}

  /** A field's type. It throws if none can hold it. */
  static DataType of(FieldDescriptor field) {
    ProtobufTypes types = new ProtobufTypes();
    types.enclosing.add(field.getContainingType());
    return types.typeOf(field);
  }

  /** The message of a field that is no scalar. It throws if that is not known. */
  static Descriptor messageOf(FieldDescriptor field) {
    Descriptor message = field.getMessageType();
    if (message.getFile().getName().endsWith(".placeholder.proto")) {
      throw new SegueException(
          "the file that defines its type, `" + message.getFullName() + "`, is missing");
    }
    return message;
  }

  private DataType typeOf(FieldDescriptor field) {
    if (field.isMapField()) {
      Descriptor entry = field.getMessageType();
      return new MapType(
          elementOf(entry.findFieldByNumber(1)), elementOf(entry.findFieldByNumber(2)));
    }
    return field.isRepeated() ? new ArrayType(elementOf(field)) : elementOf(field);
  }

  private DataType elementOf(FieldDescriptor field) {
    ProtobufScalar scalar = ProtobufScalar.of(field);
    if (scalar != null) {
      return scalar.type();
    }
    Descriptor message = messageOf(field);
    if (!enclosing.add(message)) {
      throw new SegueException("the message `" + message.getFullName() + "` is recursive");
    }
    fields += message.getFields().size();
    if (fields > Limits.SCHEMA_FIELDS) {
      throw new SegueException("it passes the limit of " + Limits.SCHEMA_FIELDS + " fields");
    } else if (enclosing.size() > Limits.NESTING_LEVELS) {
      throw new SegueException(
          "it passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting");
    }
    StructType struct =
        new StructType(
            message.getFields().stream()
                .map(each -> new Field(each.getName(), typeOf(each)))
                .toList());
    enclosing.remove(message);
    return struct;
  }
}
