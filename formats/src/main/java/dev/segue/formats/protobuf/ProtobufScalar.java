package dev.segue.formats.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A field's element that one scalar column holds: a scalar, an enum, or a well-known message.
 *
 * @param read turns the library's object into that of {@link dev.segue.spi.vector.Vector#value}
 * @param write does the reverse, or throws if the field cannot hold the value
 */
record ProtobufScalar(
    DataType type, Function<Object, Object> read, Function<Object, Object> write) {
  /** Null for any other message. */
  static @Nullable ProtobufScalar of(FieldDescriptor field) {
    return switch (field.getType()) {
      case BOOL -> plain(Primitive.BOOLEAN);
      case INT32, SINT32, SFIXED32 -> plain(Primitive.INT);
      case INT64, SINT64, SFIXED64 -> plain(Primitive.BIGINT);
      case FLOAT ->
          new ProtobufScalar(
              Primitive.FLOAT, value -> value, value -> ((Number) value).floatValue());
      case DOUBLE ->
          new ProtobufScalar(
              Primitive.DOUBLE, value -> value, value -> ((Number) value).doubleValue());
      case STRING -> plain(Primitive.STRING);
      case BYTES ->
          new ProtobufScalar(
              Primitive.BINARY,
              value -> ((ByteString) value).toByteArray(),
              value -> ByteString.copyFrom((byte[]) value));
      case UINT32, FIXED32 ->
          new ProtobufScalar(
              Primitive.BIGINT,
              value -> Integer.toUnsignedLong((Integer) value),
              value -> Integer.parseUnsignedInt(value.toString()));
      case UINT64, FIXED64 ->
          new ProtobufScalar(
              new DecimalType(20, 0),
              value -> new BigDecimal(Long.toUnsignedString((Long) value)),
              value -> Long.parseUnsignedLong(value.toString()));
      case ENUM ->
          new ProtobufScalar(
              Primitive.STRING,
              ProtobufScalar::symbol,
              value -> symbolNamed(field, (String) value));
      case MESSAGE, GROUP -> wellKnown(field.getMessageType());
    };
  }

  private static ProtobufScalar plain(DataType type) {
    return new ProtobufScalar(type, value -> value, value -> value);
  }

  private static @Nullable ProtobufScalar wellKnown(Descriptor type) {
    if (type.getFile().getName().equals("google/protobuf/wrappers.proto")
        || type.getFullName().equals("google.type.Decimal")) {
      ProtobufScalar inner = requireNonNull(of(type.findFieldByNumber(1)));
      return new ProtobufScalar(
          inner.type,
          value -> inner.read.apply(part(value, 1)),
          value -> message(type, inner.write.apply(value)));
    }
    return switch (type.getFullName()) {
      case "google.protobuf.Timestamp" ->
          new ProtobufScalar(
              Primitive.TIMESTAMP,
              value -> Instant.ofEpochSecond((Long) part(value, 1), (Integer) part(value, 2)),
              value -> timestamp(type, (Instant) value));
      case "google.protobuf.Duration" ->
          new ProtobufScalar(
              IntervalType.DAY_TO_SECOND,
              value -> Duration.ofSeconds((Long) part(value, 1), (Integer) part(value, 2)),
              value -> duration(type, Values.micros((Duration) value)));
      case "google.type.Date" ->
          new ProtobufScalar(
              Primitive.DATE,
              value ->
                  LocalDate.of(
                      (Integer) part(value, 1), (Integer) part(value, 2), (Integer) part(value, 3)),
              value -> date(type, (LocalDate) value));
      case "confluent.type.Decimal" ->
          new ProtobufScalar(
              Primitive.STRING,
              ProtobufScalar::decimalText,
              value -> decimal(type, new BigDecimal((String) value)));
      case "google.protobuf.Struct", "google.protobuf.Value", "google.protobuf.ListValue" ->
          new ProtobufScalar(
              Primitive.STRING,
              value -> Conversions.describe(tree(value)),
              value -> {
                throw new SegueException("`" + type.getFullName() + "` cannot be written");
              });
      default -> null;
    };
  }

  /** A number that the schema does not name stands for itself. */
  private static String symbol(Object value) {
    EnumValueDescriptor symbol = (EnumValueDescriptor) value;
    return symbol.getType().findValueByNumber(symbol.getNumber()) == null
        ? String.valueOf(symbol.getNumber())
        : symbol.getName();
  }

  private static EnumValueDescriptor symbolNamed(FieldDescriptor field, String name) {
    EnumValueDescriptor symbol = field.getEnumType().findValueByName(name);
    if (symbol == null) {
      throw new SegueException("`" + name + "` is not one of " + field.getEnumType().getValues());
    }
    return symbol;
  }

  private static Message timestamp(Descriptor type, Instant time) {
    return message(type, time.getEpochSecond(), time.getNano());
  }

  /** The seconds and the nanoseconds must have one sign. */
  private static Message duration(Descriptor type, long micros) {
    return message(type, micros / 1_000_000, (int) (micros % 1_000_000) * 1000);
  }

  private static Message date(Descriptor type, LocalDate date) {
    return message(type, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
  }

  private static Message decimal(Descriptor type, BigDecimal value) {
    return message(
        type,
        ByteString.copyFrom(value.unscaledValue().toByteArray()),
        value.precision(),
        value.scale());
  }

  /** A huge scale keeps its exponent, so that a few bytes cannot unfold into a huge text. */
  private static String decimalText(Object value) {
    byte[] digits = ((ByteString) part(value, 1)).toByteArray();
    BigDecimal number =
        new BigDecimal(
            digits.length == 0 ? BigInteger.ZERO : new BigInteger(digits),
            (Integer) part(value, 3));
    return number.scale() >= 0 && number.scale() <= DecimalType.MAX_PRECISION
        ? number.toPlainString()
        : number.toString();
  }

  /** Protobuf's form of a JSON value, as maps, lists and scalars. */
  private static @Nullable Object tree(Object value) {
    if (!(value instanceof Message message)) {
      return value instanceof EnumValueDescriptor ? null : value;
    } else if (message.getDescriptorForType().getName().equals("Value")) {
      return message.getAllFields().values().stream()
          .findFirst()
          .map(ProtobufScalar::tree)
          .orElse(null);
    }
    List<?> items = (List<?>) part(message, 1);
    if (message.getDescriptorForType().getName().equals("ListValue")) {
      return items.stream().map(ProtobufScalar::tree).toList();
    }
    Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
    items.forEach(entry -> fields.put(part(entry, 1), tree(part(entry, 2))));
    return fields;
  }

  static Object part(Object message, int number) {
    Message whole = (Message) message;
    return whole.getField(whole.getDescriptorForType().findFieldByNumber(number));
  }

  /** A message whose fields are numbered from 1. */
  static Message message(Descriptor type, Object... parts) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (int index = 0; index < parts.length; index++) {
      message.setField(type.findFieldByNumber(index + 1), parts[index]);
    }
    return message.build();
  }
}
