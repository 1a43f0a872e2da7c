package dev.segue.api.internal;

import dev.segue.api.Row;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Slot;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructValue;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the objects of {@code Vector.value} into the class that a user asked for. */
public final class ValueReader {
  private final Function<Object, Object> convert;
  private final Class<?> target;

  private ValueReader(Function<Object, Object> convert, Class<?> target) {
    this.convert = convert;
    this.target = target;
  }

  /**
   * A reader, if the class can hold every value of the type. {@code Object} takes the values that a
   * {@link Row} holds.
   */
  public static ValueReader of(DataType type, Type target) {
    return new ValueReader(conversion(type, target), Slot.classOf(target));
  }

  /** A reader into an encoder's class. */
  public static ValueReader of(DataType type, Encoding<?> target) {
    if (target.parts().isEmpty() || !(type instanceof StructType struct)) {
      return of(type, target.javaClass());
    }
    RowReader<?> tuples = RowReader.of(struct, target);
    return new ValueReader(
        value -> tuples.read(((StructValue) value).values()), target.javaClass());
  }

  public @Nullable Object read(@Nullable Object value) {
    if (value != null) {
      return convert.apply(value);
    } else if (target.isPrimitive()) {
      throw new SegueException("it is null, which a Java " + target + " cannot hold")
          .withNote(
              "Declare it as "
                  + JavaTypes.boxed(target).getSimpleName()
                  + ", or fill its nulls first.");
    }
    return target == Optional.class ? Optional.empty() : null;
  }

  private static Function<Object, Object> conversion(DataType type, Type generic) {
    Class<?> target = JavaTypes.boxed(Slot.classOf(generic));
    if (target == Optional.class) {
      return conversion(type, JavaTypes.argument(generic, 0)).andThen(Optional::of);
    } else if (type instanceof StructType struct
        && (JavaTypes.hasMembers(target) || target.isAssignableFrom(Row.class))) {
      RowReader<?> fields =
          JavaTypes.hasMembers(target)
              ? RowReader.of(struct, target)
              : RowReader.of(struct, Row.class);
      return value -> fields.read(((StructValue) value).values());
    } else if (type instanceof ArrayType array && target.isArray()) {
      ValueReader element = of(array.element(), target.getComponentType());
      return value -> element.toArray((List<?>) value);
    } else if (type instanceof ArrayType array && target.isAssignableFrom(List.class)) {
      ValueReader element = of(array.element(), JavaTypes.argument(generic, 0));
      return value -> ((List<?>) value).stream().map(element::read).toList();
    } else if (type instanceof MapType map && target.isAssignableFrom(Map.class)) {
      return entries(
          of(map.key(), JavaTypes.argument(generic, 0)),
          of(map.value(), JavaTypes.argument(generic, 1)));
    } else if (target == Object.class || type == Primitive.VOID) {
      return value -> value;
    } else if (!holds(JavaTypes.typeOf(generic), type)) {
      throw new SegueException(
              "a Java "
                  + Slot.classOf(generic).getSimpleName()
                  + " cannot hold a column of type "
                  + type)
          .withNote("Cast the column, or declare another class.");
    }
    return scalar(target);
  }

  private static boolean holds(DataType wide, DataType type) {
    if (wide.isIntegral() && type.isIntegral()) {
      return ((Primitive) wide).compareTo((Primitive) type) >= 0;
    }
    return wide.equals(type)
        || (wide.isTimestamp() && type.isTimestamp())
        || (type instanceof IntervalType interval && wide.equals(interval.withAllFields()))
        || (wide == Primitive.DOUBLE && type.isNumeric())
        || (wide instanceof DecimalType && type.isNumeric() && !type.isFloating());
  }

  private static Function<Object, Object> scalar(Class<?> target) {
    if (target.isEnum()) {
      return value -> constant(target, (String) value);
    }
    return switch (target.getName()) {
      case "java.lang.Short" -> value -> ((Number) value).shortValue();
      case "java.lang.Integer" -> value -> ((Number) value).intValue();
      case "java.lang.Long" -> value -> ((Number) value).longValue();
      case "java.lang.Double" -> value -> ((Number) value).doubleValue();
      case "java.lang.Character" -> value -> character((String) value);
      case "java.math.BigDecimal" ->
          value ->
              value instanceof BigDecimal
                  ? value
                  : BigDecimal.valueOf(((Number) value).longValue());
      case "java.sql.Date" -> value -> java.sql.Date.valueOf((LocalDate) value);
      case "java.sql.Timestamp" -> value -> java.sql.Timestamp.from(instant(value));
      case "java.time.Instant" -> ValueReader::instant;
      case "java.time.LocalDateTime" ->
          value -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
      case "java.time.OffsetDateTime" -> value -> instant(value).atOffset(ZoneOffset.UTC);
      default -> value -> value;
    };
  }

  private static Instant instant(Object time) {
    return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
  }

  private static char character(String text) {
    if (text.length() != 1) {
      throw new SegueException("`" + text + "` is not one character");
    }
    return text.charAt(0);
  }

  private static Object constant(Class<?> target, String name) {
    List<String> known = new ArrayList<>();
    for (Object constant : target.getEnumConstants()) {
      String spelled = ((Enum<?>) constant).name();
      if (spelled.equalsIgnoreCase(name)) {
        return constant;
      }
      known.add(spelled);
    }
    throw Names.unknown("constant", name, known);
  }

  private static Function<Object, Object> entries(ValueReader keys, ValueReader values) {
    return value -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((key, entry) -> entries.put(keys.read(key), values.read(entry)));
      return Collections.unmodifiableMap(entries);
    };
  }

  private Object toArray(List<?> items) {
    Object array = Array.newInstance(target, items.size());
    for (int i = 0; i < items.size(); i++) {
      Array.set(array, i, read(items.get(i)));
    }
    return array;
  }
}
