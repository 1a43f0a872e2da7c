package dev.segue.connectors.table;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.read.VectorConversion;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The default values of the parts of a column that a file lacks.
 *
 * @param value one row, if the file lacks the column itself
 * @param parts by the position of each child that needs some
 */
record Defaults(@Nullable Vector value, Map<Integer, Defaults> parts) {
  /** The defaults of the used columns, by their positions. */
  static Map<Integer, Defaults> of(
      List<TableColumn> columns, StructType wanted, Collection<Integer> used, StructType stored) {
    Map<Integer, Defaults> found = new HashMap<>();
    for (int index : used) {
      TableColumn column = columns.get(index);
      int inFile = stored.find(column.name());
      if (inFile < 0 && column.fallback() != null) {
        found.put(
            index, new Defaults(constant(column, column.fallback(), wanted.type(index)), Map.of()));
      } else if (inFile >= 0 && wanted.type(index).isNested()) {
        List<Integer> all = IntStream.range(0, column.children().size()).boxed().toList();
        Map<Integer, Defaults> parts =
            of(
                column.children(),
                new StructType(TableColumn.partsOf(wanted.type(index))),
                all,
                new StructType(TableColumn.partsOf(stored.type(inFile))));
        if (!parts.isEmpty()) {
          found.put(index, new Defaults(null, parts));
        }
      }
    }
    return found;
  }

  /** A value of a column's type, as one row of another. */
  static Vector constant(TableColumn column, @Nullable Object value, DataType type) {
    String subject = "column `" + column.name() + "`";
    if (value == null) {
      return Vectors.nulls(type, 1);
    } else if (!Conversions.exists(column.type(), type)) {
      throw Conversions.mismatch(column.type(), type).within(subject);
    }
    return VectorConversion.convert(
        Vectors.constant(column.type(), value, 1),
        type,
        (row, message) -> {
          throw new SegueException(message).within(subject);
        });
  }

  Vector fill(Vector read) {
    int size = read.size();
    if (value != null) {
      return value.select(new int[size], size);
    } else if (read instanceof ArrayVector array) {
      return new ArrayVector(
          read.type(), size, array.offsets(), fill(0, array.elements()), read.nulls());
    } else if (read instanceof MapVector map) {
      return new MapVector(
          read.type(),
          size,
          map.offsets(),
          fill(0, map.keys()),
          fill(1, map.values()),
          read.nulls());
    }
    List<Vector> fields = new ArrayList<>();
    for (Vector field : ((StructVector) read).fields()) {
      Vector filled = fill(fields.size(), field);
      fields.add(filled == field ? field : Vectors.nullWhere(read, filled));
    }
    return new StructVector(read.type(), size, fields, read.nulls());
  }

  private Vector fill(int part, Vector read) {
    Defaults inner = parts.get(part);
    return inner == null ? read : inner.fill(read);
  }
}
