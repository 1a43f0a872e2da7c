package dev.segue.spi.state;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ValueCodec;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/**
 * A named table of a step's state. Its keys and values are their columns one after another, as
 * {@link ValueCodec} writes them. A run whose table stores other types than the last run's is
 * refused.
 *
 * @param orderedBy the key's columns that are written with {@link ByteWriter#writeSortable}
 *     instead, so that a scan meets them in order. They are whole numbers or times, and never null
 * @param view how people see it
 */
public record StateTable(
    String name, StructType key, StructType value, List<Integer> orderedBy, TableView view)
    implements Serializable {

  public StateTable(String name, StructType key, StructType value, List<Integer> orderedBy) {
    this(name, key, value, orderedBy, TableView.ENTRIES);
  }

  public StateTable(String name, StructType key, StructType value) {
    this(name, key, value, List.of());
  }

  /** The same table, as people are to see it. */
  public StateTable shownAs(TableView shown) {
    return new StateTable(name, key, value, orderedBy, shown);
  }

  /** The type that decides a value's bytes. Numbers are stored alike whatever their width. */
  public static DataType storedType(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() == 0
          ? Primitive.BIGINT
          : new DecimalType(DecimalType.MAX_PRECISION, decimal.scale());
    } else if (type instanceof ArrayType array) {
      return new ArrayType(storedType(array.element()));
    } else if (type instanceof MapType map) {
      return new MapType(storedType(map.key()), storedType(map.value()));
    } else if (type instanceof StructType struct) {
      return new StructType(
          struct.fields().stream()
              .map(
                  field ->
                      new Field(field.name().toLowerCase(Locale.ROOT), storedType(field.type())))
              .toList());
    }
    if (type.isTimestamp() || IntervalType.isDayTime(type)) {
      return type.isTimestamp() ? Primitive.TIMESTAMP : IntervalType.DAY_TO_SECOND;
    }
    return type.isIntegral() ? Primitive.BIGINT : type.isFloating() ? Primitive.DOUBLE : type;
  }

  /** Whether entries that were written for another table can be read as this one's. */
  public boolean canRead(StateTable stored) {
    return storedTypes(key).equals(storedTypes(stored.key))
        && storedTypes(value).equals(storedTypes(stored.value))
        && orderedBy.equals(stored.orderedBy);
  }

  private static List<DataType> storedTypes(StructType columns) {
    return columns.fields().stream().map(field -> storedType(field.type())).toList();
  }
}
