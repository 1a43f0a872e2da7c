package dev.segue.formats.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the {@code .proto} file of some columns. Each scalar is optional, so that nulls survive.
 */
public final class DerivedProto {
  private static final String NAME = "segue.Row";

  private final Set<String> imports = new TreeSet<>();
  private final StringBuilder body = new StringBuilder();

  private DerivedProto() {}

  /** Whether a schema was made here, and so may change with the columns. */
  public static boolean isDerived(ProtobufSchema schema) {
    return schema.message().getFullName().equals(NAME);
  }

  /**
   * The file's text. It throws if Protobuf cannot hold a column.
   *
   * @param earlier the version before, whose numbers keep their meaning
   */
  public static String of(StructType columns, @Nullable ProtobufSchema earlier) {
    DerivedProto file = new DerivedProto();
    file.addMessage("Row", columns, earlier == null ? null : earlier.message(), "");
    return "syntax = \"proto3\";\npackage segue;\n\n"
        + file.imports.stream()
            .map(name -> "import \"" + name + "\";\n")
            .collect(Collectors.joining())
        + file.body;
  }

  private void addMessage(
      String name, StructType struct, @Nullable Descriptor earlier, String indent) {
    body.append(indent).append("message ").append(name).append(" {\n");
    Set<Integer> unused = new TreeSet<>();
    if (earlier != null) {
      earlier.getFields().forEach(field -> unused.add(field.getNumber()));
      earlier.toProto().getReservedRangeList().stream()
          .map(DescriptorProto.ReservedRange::getStart)
          .forEach(unused::add);
    }
    int last = unused.stream().reduce(0, Math::max);
    for (Field column : struct.fields()) {
      if (!Field.quote(column.name()).equals(column.name())) {
        throw new SegueException(
            "`"
                + column.name()
                + "` is no name for a Protobuf field. Rename it, with only letters, digits and `_`");
      }
      FieldDescriptor before = earlier == null ? null : earlier.findFieldByName(column.name());
      int number = before == null ? ++last : before.getNumber();
      unused.remove(number);
      String type = fieldType(column, earlier, indent + "  ");
      body.append(indent + "  " + type + " " + column.name() + " = " + number + ";\n");
    }
    unused.forEach(number -> body.append(indent + "  reserved " + number + ";\n"));
    body.append(indent).append("}\n");
  }

  private String fieldType(Field column, @Nullable Descriptor earlier, String indent) {
    if (column.type() instanceof ArrayType array) {
      return "repeated " + elementType(array.element(), column, earlier, indent);
    } else if (column.type() instanceof MapType map
        && (map.key() == Primitive.STRING || map.key().isIntegral())) {
      return "map<"
          + scalarType(map.key(), column)
          + ", "
          + elementType(map.value(), column, earlier, indent)
          + ">";
    }
    String type = elementType(column.type(), column, earlier, indent);
    return column.type().isNested() || type.contains(".") ? type : "optional " + type;
  }

  private String elementType(
      DataType type, Field column, @Nullable Descriptor earlier, String indent) {
    if (!(type instanceof StructType struct)) {
      return scalarType(type, column);
    }
    String name = "Of_" + column.name();
    addMessage(name, struct, earlier == null ? null : earlier.findNestedTypeByName(name), indent);
    return name;
  }

  private String scalarType(DataType type, Field column) {
    if (type instanceof DecimalType) {
      return "string";
    } else if (type instanceof IntervalType interval && !interval.countsMonths()) {
      return imported("google.protobuf.Duration");
    } else if (!(type instanceof Primitive)) {
      throw new SegueException(
          "column `"
              + column.name()
              + "` is "
              + column.type()
              + ", which Protobuf cannot hold. Write it as text, as `to_json` does");
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> "bool";
      case TINYINT, SMALLINT, INT -> "int32";
      case BIGINT -> "int64";
      case FLOAT -> "float";
      case DOUBLE -> "double";
      case BINARY -> "bytes";
      case DATE -> imported("google.type.Date");
      case TIMESTAMP, TIMESTAMP_NTZ -> imported("google.protobuf.Timestamp");
      default -> "string";
    };
  }

  private String imported(String message) {
    imports.add(message.toLowerCase(Locale.ROOT).replace('.', '/') + ".proto");
    return "." + message;
  }
}
