package dev.segue.api;

import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.JavaTypes;
import dev.segue.api.internal.RowReader;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row. Its values are Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal,
 * String, byte[], LocalDate, Instant, LocalDateTime, Duration, Period, List, Map, or a Row for a
 * struct. Rows are equal if their values and {@link #isDelete} are.
 *
 * <p>A getter of a primitive throws {@link NullPointerException} for null, so ask {@link #isNullAt}
 * first.
 */
public final class Row implements Serializable {
  private final @Nullable Schema schema;
  private final @Nullable Object[] values;
  private final boolean isDelete;

  private Row(@Nullable Schema schema, @Nullable Object[] values) {
    this(schema, values, false);
  }

  private Row(@Nullable Schema schema, @Nullable Object[] values, boolean isDelete) {
    this.isDelete = isDelete;
    this.schema = schema;
    this.values = values;
  }

  /** A row whose values are known by position alone. */
  public static Row of(@Nullable Object... values) {
    return new Row(null, values == null ? new Object[1] : values.clone());
  }

  /** A row with one value for each column. */
  public static Row withSchema(Schema schema, List<? extends @Nullable Object> values) {
    if (values.size() != schema.size()) {
      throw new IllegalArgumentException(
          values.size() + " values do not fit the columns " + schema);
    }
    return new Row(schema, values.toArray());
  }

  /**
   * Whether it deletes its key from a change stream, in which case its other values are null. Any
   * other row is a put.
   */
  public boolean isDelete() {
    return isDelete;
  }

  /** The same values as a delete, such as for a test to expect. */
  public Row asDelete() {
    return new Row(schema, values, true);
  }

  /** Whether its values have names. */
  public boolean hasSchema() {
    return schema != null;
  }

  /** Its columns. A row from {@link #of} has none, and throws. */
  public Schema schema() {
    if (schema == null) {
      throw new UnsupportedOperationException(
          "the row " + this + " has no schema, so its values have no names");
    }
    return schema;
  }

  /** The number of values. */
  public int size() {
    return values.length;
  }

  /** The same as {@link #size}. */
  public int length() {
    return size();
  }

  /** A column's position. */
  public int fieldIndex(String name) {
    return schema().fieldIndex(name);
  }

  /** The values in order. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** Whether a value is null. */
  public boolean isNullAt(int index) {
    return values[index] == null;
  }

  /** Whether a value is null. */
  public boolean isNullAt(String name) {
    return isNullAt(fieldIndex(name));
  }

  /** A value by position. */
  public @Nullable Object get(int index) {
    return values[index];
  }

  /** A value by name. */
  public @Nullable Object get(String name) {
    return get(fieldIndex(name));
  }

  /** A value, as the class that the caller expects. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> @Nullable T getAs(int index) {
    return (T) values[index];
  }

  /** A value, as the class that the caller expects. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public <T> @Nullable T getAs(String name) {
    return getAs(fieldIndex(name));
  }

  /** A boolean. */
  public boolean getBoolean(int index) {
    return (Boolean) present(index);
  }

  /** A boolean. */
  public boolean getBoolean(String name) {
    return getBoolean(fieldIndex(name));
  }

  /** A tinyint. */
  public byte getByte(int index) {
    return (Byte) present(index);
  }

  /** A smallint. */
  public short getShort(int index) {
    return (Short) present(index);
  }

  /** A whole number that fits an int. */
  public int getInt(int index) {
    return Math.toIntExact(getLong(index));
  }

  /** A whole number that fits an int. */
  public int getInt(String name) {
    return getInt(fieldIndex(name));
  }

  /** A whole number of any width. */
  public long getLong(int index) {
    Object value = present(index);
    return value instanceof Integer || value instanceof Short || value instanceof Byte
        ? ((Number) value).longValue()
        : (Long) value;
  }

  /** A whole number of any width. */
  public long getLong(String name) {
    return getLong(fieldIndex(name));
  }

  /** A float. */
  public float getFloat(int index) {
    return (Float) present(index);
  }

  /** A number of any type. */
  public double getDouble(int index) {
    return ((Number) present(index)).doubleValue();
  }

  /** A number of any type. */
  public double getDouble(String name) {
    return getDouble(fieldIndex(name));
  }

  /** A decimal. */
  public @Nullable BigDecimal getDecimal(int index) {
    return getAs(index);
  }

  /** A decimal. */
  public @Nullable BigDecimal getDecimal(String name) {
    return getAs(name);
  }

  /** A string. */
  public @Nullable String getString(int index) {
    return getAs(index);
  }

  /** A string. */
  public @Nullable String getString(String name) {
    return getAs(name);
  }

  /** A date. */
  public @Nullable LocalDate getLocalDate(int index) {
    return getAs(index);
  }

  /** A date. */
  public @Nullable LocalDate getLocalDate(String name) {
    return getAs(name);
  }

  /** A date, in JDBC's class. */
  public java.sql.@Nullable Date getDate(int index) {
    return values[index] == null ? null : java.sql.Date.valueOf((LocalDate) present(index));
  }

  /** A timestamp. */
  public @Nullable Instant getInstant(int index) {
    return getAs(index);
  }

  /** A timestamp. */
  public @Nullable Instant getInstant(String name) {
    return getAs(name);
  }

  /** A timestamp, in JDBC's class. */
  public java.sql.@Nullable Timestamp getTimestamp(int index) {
    return values[index] == null ? null : java.sql.Timestamp.from((Instant) present(index));
  }

  /** An array. */
  public <T> @Nullable List<T> getList(int index) {
    return getAs(index);
  }

  /** An array. */
  public <T> @Nullable List<T> getList(String name) {
    return getAs(name);
  }

  /** A map. */
  public <K, V> @Nullable Map<K, V> getMap(int index) {
    return getAs(index);
  }

  /** A map. */
  public <K, V> @Nullable Map<K, V> getMap(String name) {
    return getAs(name);
  }

  /** The same as {@link #getMap(int)}. */
  public <K, V> @Nullable Map<K, V> getJavaMap(int index) {
    return getMap(index);
  }

  /** A struct. */
  public @Nullable Row getStruct(int index) {
    return getAs(index);
  }

  /** A struct. */
  public @Nullable Row getStruct(String name) {
    return getAs(name);
  }

  /** A copy with one column's value replaced, or with a new column at its end. */
  public Row with(String name, @Nullable Object value) {
    int index = schema().type().find(name);
    @Nullable Object[] changed =
        Arrays.copyOf(values, index < 0 ? values.length + 1 : values.length);
    changed[index < 0 ? values.length : index] = value;
    return new Row(
        index < 0
            ? schema().plus(name, AnalysisException.translating(() -> JavaTypes.typeOfValue(value)))
            : schema,
        changed,
        isDelete);
  }

  /** This row as a record, whose components take the columns of their names. */
  public <T extends Record> T as(Class<T> record) {
    StructType type = schema().type();
    return AnalysisException.translating(
        () -> RowReader.of(type, record).read(EngineValues.fieldsOf(type, this)));
  }

  /** This row as a JSON object, without its nulls. */
  public String json() {
    StructType type = schema().type();
    return NodeJson.compact(withoutNulls(NodeWriter.write(EngineValues.of(type, this))));
  }

  /** The values' text, joined. */
  public String mkString(String separator) {
    return Arrays.stream(values)
        .map(
            value -> value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value))
        .collect(Collectors.joining(separator));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && isDelete == row.isDelete
        && Objects.equals(comparable(values()), comparable(row.values()));
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(comparable(values()));
  }

  @Override
  public String toString() {
    return (isDelete ? "delete [" : "[") + mkString(",") + "]";
  }

  private Object present(int index) {
    Object value = values[index];
    if (value == null) {
      throw new NullPointerException(
          (schema == null ? "value " + index : "`" + schema.type().name(index) + "`") + " is null");
    }
    return value;
  }

  private static Node withoutNulls(Node node) {
    if (!(node instanceof Node.Entries object)) {
      return node;
    }
    Map<String, Node> kept = new LinkedHashMap<>();
    object
        .entries()
        .forEach(
            (key, value) -> {
              if (!value.isNull()) {
                kept.put(key, withoutNulls(value));
              }
            });
    return new Node.Entries(kept, node.location());
  }

  /** A value whose bytes, at any depth, compare by content. */
  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Row::comparable).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(comparable(key), comparable(entry)));
      return entries;
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
