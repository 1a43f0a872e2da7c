package dev.segue.formats.parquet.read;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Converts a column from one type to another. Its structs already have the right fields. */
public final class VectorConversion {
  /** Hears of each value that does not fit. */
  @FunctionalInterface
  public interface Misfits {
    void add(int row, String message);
  }

  private VectorConversion() {}

  /** The converted column, with a null for each misfit. */
  public static Vector convert(Vector source, DataType type, Misfits misfits) {
    if (source.type().equals(type)) {
      return source;
    }
    int size = source.size();
    if (source instanceof NullVector) {
      return Vectors.nulls(type, size);
    } else if (source instanceof StructVector struct) {
      return struct(struct, (StructType) type, misfits);
    } else if (source instanceof ArrayVector array) {
      Vector elements =
          convert(
              array.elements(),
              ((ArrayType) type).element(),
              byOwner(array.offsets(), size, misfits));
      return new ArrayVector(type, size, array.offsets(), elements, array.nulls());
    } else if (source instanceof MapVector map) {
      Misfits inEntries = byOwner(map.offsets(), size, misfits);
      Vector keys = convert(map.keys(), ((MapType) type).key(), inEntries);
      return new MapVector(
          type,
          size,
          map.offsets(),
          keys,
          convert(map.values(), ((MapType) type).value(), inEntries),
          map.nulls());
    }
    return scalars(source, type, misfits);
  }

  private static Vector struct(StructVector struct, StructType type, Misfits misfits) {
    List<Vector> fields = new ArrayList<>();
    for (int i = 0; i < type.size(); i++) {
      String name = type.name(i);
      fields.add(
          convert(
              struct.fields().get(i),
              type.type(i),
              (row, message) -> misfits.add(row, "field `" + name + "`: " + message)));
    }
    return new StructVector(type, struct.size(), fields, struct.nulls());
  }

  /** Blames the row that owns an element, which is the last to start at or before it. */
  private static Misfits byOwner(int[] offsets, int rows, Misfits misfits) {
    return (element, message) -> {
      int row = Arrays.binarySearch(offsets, 0, rows, element);
      row = row < 0 ? -row - 2 : row;
      while (offsets[row + 1] <= element) {
        row++;
      }
      misfits.add(row, message);
    };
  }

  private static Vector scalars(Vector source, DataType type, Misfits misfits) {
    int size = source.size();
    if (source instanceof LongVector longs && Conversions.keepsStoredForm(source.type(), type)) {
      return new LongVector(type, size, longs.values(), source.nulls());
    } else if (source instanceof DoubleVector doubles
        && Conversions.keepsStoredForm(source.type(), type)) {
      return new DoubleVector(type, size, doubles.values(), source.nulls());
    } else if (source instanceof LongVector longs
        && source.type().isIntegral()
        && type == Primitive.DOUBLE) {
      double[] values = new double[size];
      for (int i = 0; i < size; i++) {
        values[i] = (double) longs.values()[i];
      }
      return new DoubleVector(type, size, values, source.nulls());
    }
    VectorBuilder builder = VectorBuilder.of(type, size);
    for (int row = 0; row < size; row++) {
      Object value = source.value(row);
      Object converted = value == null ? null : Conversions.convert(value, type);
      if (value != null && converted == null) {
        misfits.add(row, Conversions.misfit(value, type));
      }
      builder.appendValue(converted);
    }
    return builder.build();
  }
}
