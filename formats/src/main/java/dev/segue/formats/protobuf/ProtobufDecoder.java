package dev.segue.formats.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.segue.formats.UnknownFields;
import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes messages into batches, for one thread. Each may have another schema. Its fields match the
 * columns by name, and one that was renamed by its number.
 */
public final class ProtobufDecoder {
  private final StructType columns;
  private final StructBuilder rows;
  private final List<ProtobufSchema> readers;
  private final Map<ProtobufSchema, Consumer<Object>> plans = new HashMap<>();
  private final UnknownFields unknownFields = new UnknownFields();

  /**
   * A decoder of some columns.
   *
   * @param readers the schemas that the columns come from, if any
   */
  public ProtobufDecoder(Projection projection, List<ProtobufSchema> readers) {
    this.columns = projection.schema();
    this.readers = readers;
    rows = new StructBuilder(projection.voidingUnused(), Batch.ROWS);
  }

  /**
   * Adds a message as a row. It plans once for each instance of a schema.
   *
   * @return null, or what is wrong with the message, and then no row is added
   */
  public @Nullable String decode(ProtobufSchema writer, byte[] bytes, int start, int length) {
    int before = rows.size();
    try {
      CodedInputStream in = CodedInputStream.newInstance(bytes, start, length);
      DynamicMessage message = DynamicMessage.parseFrom(writer.message(), in);
      in.checkLastTagWas(0);
      plans.computeIfAbsent(writer, this::plan).accept(message);
      if (!message.getUnknownFields().isEmpty()) {
        message
            .getUnknownFields()
            .asMap()
            .keySet()
            .forEach(number -> unknownFields.add("#" + number));
      }
      return null;
    } catch (IOException e) {
      return "the bytes are not the Protobuf message `"
          + writer.message().getFullName()
          + "`: "
          + e.getMessage();
    } catch (SegueException e) {
      rows.truncate(before);
      return e.detail();
    }
  }

  /** The rows added since the last {@link #flush}. */
  public int size() {
    return rows.size();
  }

  /** Hands over the rows, without an origin. */
  public Batch flush() {
    return rows.buildBatch();
  }

  /** The fields that no column takes, and that no earlier call has named. */
  public List<String> takeUnknownFields() {
    return unknownFields.take();
  }

  private Consumer<Object> plan(ProtobufSchema writer) {
    Descriptor reader =
        readers.stream()
            .map(ProtobufSchema::message)
            .filter(each -> each.getFullName().equals(writer.message().getFullName()))
            .findFirst()
            .orElse(null);
    return struct(writer.message(), reader, rows, "");
  }

  private Consumer<Object> struct(
      Descriptor writer, @Nullable Descriptor reader, StructBuilder target, String prefix) {
    StructType wanted = (StructType) target.type();
    Set<FieldDescriptor> unread = new LinkedHashSet<>(writer.getFields());
    List<Consumer<Message>> steps = new ArrayList<>();
    for (int index = 0; index < wanted.size(); index++) {
      VectorBuilder column = target.field(index);
      FieldDescriptor known = reader == null ? null : named(reader, wanted.name(index));
      FieldDescriptor field = match(writer, wanted.name(index), known);
      FieldDescriptor given = field == null ? known : field;
      unread.remove(field);
      if (given == null || column.type() == Primitive.VOID) {
        steps.add(message -> column.appendNull());
        continue;
      }
      Consumer<Object> values = field(given, known, column, prefix + wanted.name(index));
      Message absent =
          field == null ? DynamicMessage.getDefaultInstance(given.getContainingType()) : null;
      steps.add(message -> read(absent == null ? message : absent, given, column, values));
    }
    unread.forEach(field -> unknownFields.add(prefix + field.getName()));
    if (unread.size() == writer.getFields().size()
        && !unread.isEmpty()
        && target == rows
        && reader == null
        && columns.size() > 0) {
      throw new SegueException(
          "the message `"
              + writer.getFullName()
              + "` has none of the columns "
              + String.join(", ", columns.names()));
    }
    return message -> {
      steps.forEach(step -> step.accept((Message) message));
      target.endRow();
    };
  }

  /** A field without presence is not written when it is zero or empty, so it is never null. */
  private static void read(
      Message message, FieldDescriptor field, VectorBuilder column, Consumer<Object> values) {
    if (field.hasPresence() && !field.hasDefaultValue() && !message.hasField(field)) {
      column.appendNull();
    } else {
      values.accept(message.getField(field));
    }
  }

  private static @Nullable FieldDescriptor match(
      Descriptor writer, String name, @Nullable FieldDescriptor known) {
    FieldDescriptor field = named(writer, name);
    if (field != null || known == null) {
      return field;
    }
    FieldDescriptor renamed = writer.findFieldByNumber(known.getNumber());
    return renamed != null && named(known.getContainingType(), renamed.getName()) == null
        ? renamed
        : null;
  }

  static @Nullable FieldDescriptor named(Descriptor message, String name) {
    FieldDescriptor exact = message.findFieldByName(name);
    return exact != null
        ? exact
        : message.getFields().stream()
            .filter(field -> field.getName().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
  }

  private Consumer<Object> field(
      FieldDescriptor field, @Nullable FieldDescriptor known, VectorBuilder target, String path) {
    if (field.isMapField() && target instanceof MapBuilder map) {
      Descriptor entry = field.getMessageType();
      Consumer<Object> keys = element(entry.findFieldByNumber(1), null, map.keys(), path);
      Consumer<Object> values =
          element(
              entry.findFieldByNumber(2),
              known != null && known.isMapField()
                  ? known.getMessageType().findFieldByNumber(2)
                  : null,
              map.values(),
              path);
      return entries -> {
        // Of two entries with one key, the last counts.
        Map<Object, Object> distinct = new LinkedHashMap<>();
        ((List<?>) entries)
            .forEach(
                each -> distinct.put(ProtobufScalar.part(each, 1), ProtobufScalar.part(each, 2)));
        distinct.keySet().forEach(keys);
        distinct.values().forEach(values);
        map.endRow();
      };
    } else if (field.isRepeated() && target instanceof ArrayBuilder array) {
      Consumer<Object> elements = element(field, known, array.elements(), path);
      return list -> {
        ((List<?>) list).forEach(elements);
        array.endRow();
      };
    } else if (field.isRepeated()) {
      throw mismatch(field, target, path);
    }
    return element(field, known, target, path);
  }

  private Consumer<Object> element(
      FieldDescriptor field, @Nullable FieldDescriptor known, VectorBuilder target, String path) {
    ProtobufScalar scalar = ProtobufScalar.of(field);
    if (scalar != null && Conversions.exists(scalar.type(), target.type())) {
      return value -> append(scalar, value, target, path);
    } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && target instanceof StructBuilder struct) {
      Descriptor reader =
          known != null && known.getJavaType() == FieldDescriptor.JavaType.MESSAGE
              ? known.getMessageType()
              : null;
      return struct(ProtobufTypes.messageOf(field), reader, struct, path + ".");
    }
    throw mismatch(field, target, path);
  }

  private static void append(
      ProtobufScalar scalar, Object stored, VectorBuilder target, String path) {
    try {
      target.appendValue(
          Conversions.require(scalar.read().apply(stored), scalar.type(), target.type()));
    } catch (SegueException e) {
      throw e.within("column `" + path + "`");
    } catch (ArithmeticException | DateTimeException e) {
      throw new SegueException(
          "column `" + path + "`: the value is out of the range of " + target.type(), e);
    }
  }

  private static SegueException mismatch(FieldDescriptor field, VectorBuilder target, String path) {
    return Conversions.mismatch(ProtobufTypes.of(field), target.type())
        .within("column `" + path + "`");
  }
}
