package dev.segue.formats.protobuf;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.segue.spi.error.SegueException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the text of a {@code .proto} file, which Wire parses, into what {@code protoc} makes of it.
 */
final class ProtoSources {
  private static final Pattern MAP = Pattern.compile("map<\\s*(.+?)\\s*,\\s*(.+?)\\s*>");
  private static final Pattern SCALAR =
      Pattern.compile("double|float|bool|string|bytes|([su]?int|s?fixed)(32|64)");

  private final boolean isProto3;

  private ProtoSources(boolean isProto3) {
    this.isProto3 = isProto3;
  }

  static FileDescriptorProto parse(String name, String text) {
    ProtoFileElement source;
    try {
      source = ProtoParser.Companion.parse(Location.get(name), text);
    } catch (RuntimeException | StackOverflowError e) {
      throw new SegueException("the Protobuf schema is not valid: " + e.getMessage(), e);
    }
    ProtoSources converter = new ProtoSources(source.getSyntax() == Syntax.PROTO_3);
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder()
            .setName(name)
            .setPackage(requireNonNullElse(source.getPackageName(), ""))
            .setSyntax(converter.isProto3 ? "proto3" : "proto2")
            .addAllDependency(source.getImports())
            .addAllDependency(source.getWeakImports());
    source
        .getPublicImports()
        .forEach(each -> file.addPublicDependency(file.getDependencyCount()).addDependency(each));
    converter.addTypes(source.getTypes(), file::addMessageType, file::addEnumType);
    return file.build();
  }

  private void addTypes(
      List<TypeElement> types,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message));
      } else if (type instanceof EnumElement symbols) {
        EnumDescriptorProto.Builder built =
            EnumDescriptorProto.newBuilder().setName(type.getName());
        symbols
            .getConstants()
            .forEach(
                each -> built.addValueBuilder().setName(each.getName()).setNumber(each.getTag()));
        enums.accept(built.build());
      }
    }
  }

  /** The entries of maps follow the nested messages, so that those keep their indexes. */
  private DescriptorProto message(MessageElement source) {
    if (!source.getGroups().isEmpty()
        || source.getOneOfs().stream().anyMatch(each -> !each.getGroups().isEmpty())) {
      throw new SegueException(
          "the Protobuf message `" + source.getName() + "` has a group, which is not supported");
    }
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(source.getName());
    if (source.getOptions().stream()
        .anyMatch(
            option -> option.getName().equals("map_entry") && "true".equals(option.getValue()))) {
      message.getOptionsBuilder().setMapEntry(true);
    }
    addTypes(source.getNestedTypes(), message::addNestedType, message::addEnumType);
    List<FieldElement> fields = new ArrayList<>(source.getFields());
    Map<String, Integer> oneOfByField = new HashMap<>();
    for (OneOfElement oneOf : source.getOneOfs()) {
      oneOf
          .getFields()
          .forEach(field -> oneOfByField.put(field.getName(), message.getOneofDeclCount()));
      fields.addAll(oneOf.getFields());
      message.addOneofDeclBuilder().setName(oneOf.getName());
    }
    fields.sort(
        Comparator.<FieldElement>comparingInt(field -> field.getLocation().getLine())
            .thenComparingInt(field -> field.getLocation().getColumn()));
    fields.forEach(field -> addField(field, oneOfByField.get(field.getName()), message));
    source.getReserveds().stream()
        .flatMap(reserved -> reserved.getValues().stream())
        .filter(Integer.class::isInstance)
        .map(Integer.class::cast)
        .forEach(number -> message.addReservedRangeBuilder().setStart(number).setEnd(number + 1));
    return message.build();
  }

  private void addField(
      FieldElement source, @Nullable Integer oneOf, DescriptorProto.Builder message) {
    Matcher map = MAP.matcher(source.getType());
    boolean isMap = map.matches();
    String entry = source.getName() + "_MapEntry";
    FieldDescriptorProto.Builder field =
        field(source.getName(), source.getTag(), isMap ? entry : source.getType());
    if (isMap) {
      message
          .addNestedTypeBuilder()
          .setName(entry)
          .addField(field("key", 1, map.group(1)))
          .addField(field("value", 2, map.group(2)))
          .getOptionsBuilder()
          .setMapEntry(true);
    }
    if (isMap || source.getLabel() == Field.Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (source.getLabel() == Field.Label.REQUIRED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
    } else if (oneOf != null) {
      field.setOneofIndex(oneOf);
    } else if (isProto3 && source.getLabel() == Field.Label.OPTIONAL) {
      field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
      message.addOneofDeclBuilder().setName("_optional_" + source.getName());
    }
    if (source.getDefaultValue() != null) {
      field.setDefaultValue(source.getDefaultValue());
    }
    message.addField(field);
  }

  /** The library finds out whether a type's name is a message's or an enum's. */
  private static FieldDescriptorProto.Builder field(String name, int number, String type) {
    FieldDescriptorProto.Builder field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALAR.matcher(type).matches()
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }
}
