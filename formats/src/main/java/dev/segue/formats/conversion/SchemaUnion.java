package dev.segue.formats.conversion;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import java.util.ArrayList;
import java.util.List;

/** Joins the schemas of files that drifted apart: every field of either, with numbers widened. */
public final class SchemaUnion {
  private SchemaUnion() {}

  /**
   * The earlier files' columns in their order and spelling, then those that only the later has.
   *
   * @throws SegueException if a column has two types that do not meet
   */
  public static StructType of(StructType earlier, StructType later) {
    return ofStructs(earlier, later, "");
  }

  private static StructType ofStructs(StructType earlier, StructType later, String prefix) {
    List<Field> fields = new ArrayList<>(earlier.fields());
    for (Field field : later.fields()) {
      int index = earlier.find(field.name());
      if (index < 0) {
        fields.add(field);
      } else {
        String name = earlier.name(index);
        fields.set(
            index, new Field(name, ofTypes(fields.get(index).type(), field.type(), prefix + name)));
      }
    }
    return new StructType(fields);
  }

  private static DataType ofTypes(DataType earlier, DataType later, String path) {
    if (earlier instanceof StructType a && later instanceof StructType b) {
      return ofStructs(a, b, path + ".");
    } else if (earlier instanceof ArrayType a && later instanceof ArrayType b) {
      return new ArrayType(ofTypes(a.element(), b.element(), path));
    } else if (earlier instanceof MapType a && later instanceof MapType b) {
      return new MapType(ofTypes(a.key(), b.key(), path), ofTypes(a.value(), b.value(), path));
    }
    // A file that does not state an interval's fields holds it as a plain number.
    if (later instanceof IntervalType interval && earlier == Conversions.storageOf(interval)) {
      return interval.withAllFields();
    }
    if (earlier instanceof IntervalType interval && later == Conversions.storageOf(interval)) {
      return interval.withAllFields();
    }
    return Widening.of(earlier, later)
        .orElseThrow(
            () ->
                new SegueException(
                    "column `"
                        + path
                        + "` is "
                        + later
                        + " here, but "
                        + earlier
                        + " in an earlier file. Choose one type for it with `schema`."));
  }
}
