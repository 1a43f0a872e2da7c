package dev.segue.api.internal;

import dev.segue.api.Row;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Slot;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import dev.segue.spi.vector.VectorBuilder;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column types of Java's classes and values. */
public final class JavaTypes {
  private static final Map<Class<?>, DataType> SCALARS =
      Map.ofEntries(
          Map.entry(Boolean.class, Primitive.BOOLEAN),
          Map.entry(Byte.class, Primitive.TINYINT),
          Map.entry(Short.class, Primitive.SMALLINT),
          Map.entry(Integer.class, Primitive.INT),
          Map.entry(Long.class, Primitive.BIGINT),
          Map.entry(Float.class, Primitive.FLOAT),
          Map.entry(Double.class, Primitive.DOUBLE),
          Map.entry(BigDecimal.class, new DecimalType(DecimalType.MAX_PRECISION, 18)),
          Map.entry(String.class, Primitive.STRING),
          Map.entry(Character.class, Primitive.STRING),
          Map.entry(byte[].class, Primitive.BINARY),
          Map.entry(LocalDate.class, Primitive.DATE),
          Map.entry(java.sql.Date.class, Primitive.DATE),
          Map.entry(Instant.class, Primitive.TIMESTAMP),
          Map.entry(java.sql.Timestamp.class, Primitive.TIMESTAMP),
          Map.entry(LocalDateTime.class, Primitive.TIMESTAMP_NTZ),
          Map.entry(OffsetDateTime.class, Primitive.TIMESTAMP),
          Map.entry(Duration.class, IntervalType.DAY_TO_SECOND),
          Map.entry(Period.class, IntervalType.YEAR_TO_MONTH));

  private JavaTypes() {}

  /** The columns that hold a record's components. */
  public static StructType columnsOf(Class<?> record) {
    return columnsOf(record, Set.of());
  }

  /** The type that holds a class's values. */
  public static DataType typeOf(Type type) {
    return typeOf(type, Set.of());
  }

  /** A value as a constant of its natural type. */
  public static Literal literal(@Nullable Object value) {
    DataType type = typeOfValue(value);
    VectorBuilder exact = VectorBuilder.of(type, 1);
    exact.appendValue(EngineValues.of(type, value));
    return new Literal(type, exact.build().value(0));
  }

  /** The narrowest type that holds a value. */
  public static DataType typeOfValue(@Nullable Object value) {
    if (value == null) {
      return Primitive.VOID;
    } else if (value instanceof BigDecimal number) {
      int scale = Math.max(0, number.scale());
      return new DecimalType(Math.max(0, number.precision() - number.scale()) + scale, scale);
    } else if (value instanceof Collection<?> items) {
      return new ArrayType(commonType(items));
    } else if (value instanceof Map<?, ?> map) {
      return new MapType(commonType(map.keySet()), commonType(map.values()));
    } else if (value instanceof Row row) {
      return TypeParser.parseSchema(row.schema().toDDL());
    }
    return value instanceof Enum<?> ? Primitive.STRING : typeOf(value.getClass());
  }

  /** A class, or the wrapper of a primitive. */
  static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /** Whether a class is a record or a bean. */
  static boolean hasMembers(Class<?> type) {
    return type.isRecord() || Bean.of(type).isPresent();
  }

  /** A record's components or a bean's properties, in order. */
  static Map<String, Type> membersOf(Class<?> type) {
    Map<String, Type> members = new LinkedHashMap<>();
    if (type.isRecord()) {
      Stream.of(type.getRecordComponents())
          .forEach(component -> members.put(component.getName(), component.getGenericType()));
    } else {
      Bean.of(type)
          .orElseThrow()
          .properties()
          .forEach(property -> members.put(property.name(), property.type()));
    }
    return members;
  }

  static Type argument(Type generic, int index) {
    return generic instanceof ParameterizedType given
        ? given.getActualTypeArguments()[index]
        : Object.class;
  }

  private static DataType commonType(Collection<?> values) {
    DataType common = Primitive.VOID;
    for (Object value : values) {
      DataType next = typeOfValue(value);
      DataType before = common;
      common =
          Widening.of(before, next)
              .orElseThrow(
                  () ->
                      new SegueException(
                          "one list or map cannot hold both " + before + " and " + next));
    }
    return common;
  }

  private static StructType columnsOf(Class<?> record, Set<Class<?>> enclosing) {
    Set<Class<?>> path = new HashSet<>(enclosing);
    if (!path.add(record)) {
      throw new SegueException(
          (record.isRecord() ? "the record " : "the bean ")
              + record.getSimpleName()
              + " contains itself, so no type can hold it");
    }
    List<Field> fields = new ArrayList<>();
    membersOf(record)
        .forEach(
            (name, type) -> {
              try {
                fields.add(new Field(name, typeOf(type, path)));
              } catch (SegueException e) {
                throw e.within("`" + name + "` of " + record.getSimpleName());
              }
            });
    return new StructType(fields);
  }

  private static DataType typeOf(Type type, Set<Class<?>> enclosing) {
    Class<?> plain = Slot.classOf(type);
    DataType scalar = plain.isEnum() ? Primitive.STRING : SCALARS.get(boxed(plain));
    if (scalar != null) {
      return scalar;
    } else if (plain == Optional.class) {
      return typeOf(argument(type, 0), enclosing);
    } else if (plain == List.class) {
      return new ArrayType(typeOf(argument(type, 0), enclosing));
    } else if (plain.isArray()) {
      return new ArrayType(typeOf(plain.getComponentType(), enclosing));
    } else if (plain == Map.class) {
      return new MapType(
          typeOf(argument(type, 0), enclosing), typeOf(argument(type, 1), enclosing));
    } else if (hasMembers(plain)) {
      return columnsOf(plain, enclosing);
    }
    throw new SegueException("no column can hold a " + type.getTypeName())
        .withNote(
            "Use a number, boolean, String, enum, byte[], LocalDate, Instant, LocalDateTime, Duration, Period, List, Map, record or bean.");
  }
}
