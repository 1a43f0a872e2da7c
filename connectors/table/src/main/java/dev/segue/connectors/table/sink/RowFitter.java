package dev.segue.connectors.table.sink;

import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.read.VectorConversion;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a stream's rows a table's columns, in their order, types and stored names. */
record RowFitter(List<TableColumn> columns) {
  /** Throws unless rows of a stream can fit. */
  void check(StructType stream) {
    check("", stream, columns);
  }

  /** Throws at a value that does not fit. */
  Batch fit(StructType stream, Batch rows) {
    return new Batch(
        fit("", stream, rows.columns(), new NullMask(rows.size(), null), columns), rows.size());
  }

  /** Where the struct around some fields is null. */
  private record NullMask(int size, @Nullable Vector struct) {
    boolean covers(int row) {
      return struct != null && struct.isNull(row);
    }
  }

  private static void check(String prefix, StructType given, List<TableColumn> columns) {
    StructType table = TableColumn.schemaOf(columns);
    for (String name : given.names()) {
      if (table.find(name) < 0) {
        throw new SegueException(
                "the table has no column `"
                    + prefix
                    + name
                    + "`. Add it to the table, or leave it out with `drop`.")
            .withNote("Its columns: " + String.join(", ", table.names()));
      }
    }
    for (TableColumn column : columns) {
      String path = prefix + column.name();
      int index = given.find(column.name());
      if (index < 0 && column.required() && column.fallback() == null) {
        throw new SegueException(
            "the table requires the column `"
                + path
                + "`, which the rows lack. Add it with `withColumn`.");
      } else if (index >= 0) {
        check(path, given.type(index), column);
      }
    }
  }

  private static void check(String path, DataType type, TableColumn column) {
    if (type.isNested() && type.getClass() == column.type().getClass()) {
      if (type instanceof StructType struct) {
        check(path + ".", struct, column.children());
        return;
      }
      for (int part = 0; part < column.children().size(); part++) {
        check(path, TableColumn.partsOf(type).get(part).type(), column.children().get(part));
      }
    } else if (!Conversions.exists(type, column.type())) {
      throw new SegueException(
          "the column `"
              + path
              + "` is "
              + type
              + ", and the table's is "
              + column.type()
              + ". Convert it with `cast`.");
    }
  }

  private static List<Vector> fit(
      String prefix,
      StructType given,
      List<Vector> vectors,
      NullMask around,
      List<TableColumn> columns) {
    List<Vector> fitted = new ArrayList<>();
    for (TableColumn column : columns) {
      int index = given.find(column.name());
      Vector vector =
          index >= 0
              ? vectors.get(index)
              : Vectors.constant(column.type(), column.fallback(), around.size());
      if (index < 0 && around.struct() != null) {
        vector = Vectors.nullWhere(around.struct(), vector);
      }
      fitted.add(fit(prefix + column.name(), vector, around, column));
    }
    return fitted;
  }

  private static Vector fit(String path, Vector vector, NullMask around, TableColumn column) {
    int size = vector.size();
    for (int row = 0; column.required() && vector.nulls() != null && row < size; row++) {
      if (vector.isNull(row) && !around.covers(row)) {
        throw new SegueException(
            "the table requires a value in `"
                + path
                + "`, and a row has none. Filter such rows out, or give them one with `coalesce`.");
      }
    }
    DataType type = column.stored().type();
    List<TableColumn> parts = column.children();
    if (vector instanceof StructVector struct) {
      return new StructVector(
          type,
          size,
          fit(
              path + ".",
              (StructType) struct.type(),
              struct.fields(),
              new NullMask(size, struct),
              parts),
          struct.nulls());
    } else if (vector instanceof ArrayVector array) {
      return new ArrayVector(
          type,
          size,
          array.offsets(),
          fitPart(path, array.elements(), parts.get(0)),
          array.nulls());
    } else if (vector instanceof MapVector map) {
      return new MapVector(
          type,
          size,
          map.offsets(),
          fitPart(path, map.keys(), parts.get(0)),
          fitPart(path, map.values(), parts.get(1)),
          map.nulls());
    }
    return VectorConversion.convert(
        vector,
        type,
        (row, message) -> {
          throw new SegueException("the table's column `" + path + "`: " + message + ".");
        });
  }

  private static Vector fitPart(String path, Vector part, TableColumn column) {
    return fit(path, part, new NullMask(part.size(), null), column);
  }
}
