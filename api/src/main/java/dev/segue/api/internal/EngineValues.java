package dev.segue.api.internal;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.Row;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Slot;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns users' values into the objects that a {@link VectorBuilder} takes, and which it then
 * checks.
 */
public final class EngineValues {
  private EngineValues() {}

  /** A user's value for a column of some type. */
  public static @Nullable Object of(DataType type, @Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Optional<?> optional) {
      return of(type, optional.orElse(null));
    } else if (type instanceof StructType struct
        && (value instanceof Row || JavaTypes.hasMembers(value.getClass()))) {
      return new StructValue(struct, fieldsOf(struct, value));
    } else if (type instanceof ArrayType array) {
      return elements(array.element(), value);
    } else if (type instanceof MapType map && value instanceof Map<?, ?> given) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      given.forEach((key, entry) -> entries.put(of(map.key(), key), of(map.value(), entry)));
      return entries;
    } else if (type == Primitive.TIMESTAMP) {
      return timestamp(value);
    } else if (type == Primitive.TIMESTAMP_NTZ) {
      return localTimestamp(value);
    } else if (type == Primitive.DATE) {
      return date(value);
    } else if (type == Primitive.STRING && value instanceof Enum<?> constant) {
      return constant.name();
    }
    return type == Primitive.STRING && value instanceof Character ? value.toString() : value;
  }

  /**
   * The values of a row, a record or a bean, in the columns' order. They match by name, unless the
   * row has no names.
   */
  public static List<@Nullable Object> fieldsOf(StructType columns, Object row) {
    List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(columns.size(), null));
    if (row instanceof Row given) {
      if (!given.hasSchema() && given.size() != columns.size()) {
        throw new SegueException(
            "the row "
                + row
                + " has "
                + given.size()
                + " values, but the columns are "
                + columns.toDdl());
      }
      String[] names = given.hasSchema() ? given.schema().fieldNames() : null;
      for (int i = 0; i < given.size(); i++) {
        put(columns, names == null ? i : place(columns, names[i], i), given.get(i), values);
      }
    } else if (row instanceof Record) {
      List<Slot> slots = Slot.of(row.getClass());
      for (int i = 0; i < slots.size(); i++) {
        put(columns, place(columns, slots.get(i).key(), i), component(row, slots.get(i)), values);
      }
    } else {
      List<Bean.Property> properties =
          Bean.of(row.getClass())
              .orElseThrow(
                  () ->
                      new SegueException(
                          "expected a Row or a record, but found a " + row.getClass().getName()))
              .properties();
      for (int i = 0; i < properties.size(); i++) {
        put(
            columns,
            place(columns, properties.get(i).name(), i),
            properties.get(i).get(row),
            values);
      }
    }
    return values;
  }

  /** A component's value in a record. */
  public static @Nullable Object component(Object record, Slot slot) {
    try {
      return slot.accessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw UserCode.failure(
          "`" + slot.key() + "` of " + record.getClass().getSimpleName(),
          requireNonNullElse(e.getCause(), e));
    }
  }

  private static int place(StructType columns, String name, int likely) {
    return likely < columns.size() && columns.name(likely).equals(name)
        ? likely
        : columns.indexOf(name);
  }

  private static void put(
      StructType columns, int index, @Nullable Object value, List<@Nullable Object> values) {
    values.set(index, of(columns.type(index), value));
  }

  private static Object elements(DataType element, Object value) {
    List<@Nullable Object> items = new ArrayList<>();
    if (value instanceof Collection<?> given) {
      given.forEach(item -> items.add(of(element, item)));
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(of(element, Array.get(value, i)));
      }
    } else {
      return value;
    }
    return items;
  }

  private static Object timestamp(Object value) {
    if (value instanceof java.sql.Timestamp time) {
      return time.toInstant();
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    long micros = value instanceof String text ? Timestamps.parse(text) : Timestamps.INVALID;
    return micros == Timestamps.INVALID ? value : Values.instant(micros);
  }

  private static Object localTimestamp(Object value) {
    long micros = value instanceof String text ? Timestamps.parseLocal(text) : Timestamps.INVALID;
    return micros == Timestamps.INVALID ? value : Values.box(Primitive.TIMESTAMP_NTZ, micros);
  }

  private static Object date(Object value) {
    if (value instanceof String && timestamp(value) instanceof Instant time) {
      return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
    return value instanceof java.sql.Date date ? date.toLocalDate() : value;
  }
}
