package dev.segue.connectors.delta.log;

import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the log's actions between Kernel's vectors and Segue's. They have few types. */
final class KernelVectors {
  private KernelVectors() {}

  /** A view, which copies nothing. */
  static ColumnarBatch fromBatch(Batch batch, StructType schema) {
    return new DefaultColumnarBatch(
        batch.size(),
        schema,
        IntStream.range(0, schema.length())
            .mapToObj(
                column ->
                    new View(
                        schema.at(column).getDataType(), batch.column(column), 0, batch.size()))
            .toArray(ColumnVector[]::new));
  }

  /** A copy of the selected rows. */
  static Batch toBatch(FilteredColumnarBatch batch, dev.segue.spi.type.StructType schema) {
    ColumnarBatch actions = batch.getData();
    ColumnVector selected = batch.getSelectionVector().orElseThrow();
    List<ColumnVector> columns =
        IntStream.range(0, schema.size()).mapToObj(actions::getColumnVector).toList();
    return Batch.of(
        schema,
        IntStream.range(0, actions.getSize())
            .filter(selected::getBoolean)
            .mapToObj(row -> columns.stream().map(column -> valueOf(column, row)).toList())
            .toList());
  }

  private static @Nullable Object valueOf(ColumnVector vector, int row) {
    DataType type = vector.getDataType();
    if (vector.isNullAt(row)) {
      return null;
    } else if (type instanceof StructType struct) {
      return IntStream.range(0, struct.length())
          .mapToObj(field -> valueOf(vector.getChild(field), row))
          .toList();
    } else if (type instanceof MapType) {
      return VectorUtils.toJavaMap(vector.getMap(row));
    }
    return type instanceof ArrayType
        ? VectorUtils.toJavaList(vector.getArray(row))
        : VectorUtils.getValueAsObject(vector, type, row);
  }

  /** Some rows of a vector. */
  private record View(DataType type, Vector values, int start, int size) implements ColumnVector {
    @Override
    public DataType getDataType() {
      return type;
    }

    @Override
    public int getSize() {
      return size;
    }

    @Override
    public boolean isNullAt(int row) {
      return values.isNull(start + row);
    }

    @Override
    public boolean getBoolean(int row) {
      return getLong(row) != 0;
    }

    @Override
    public int getInt(int row) {
      return (int) getLong(row);
    }

    @Override
    public long getLong(int row) {
      return ((LongVector) values).values()[start + row];
    }

    @Override
    public @Nullable String getString(int row) {
      return (String) values.value(start + row);
    }

    @Override
    public ColumnVector getChild(int field) {
      return new View(
          ((StructType) type).at(field).getDataType(),
          ((StructVector) values).fields().get(field),
          start,
          size);
    }

    @Override
    public @Nullable ArrayValue getArray(int row) {
      ArrayVector arrays = (ArrayVector) values;
      return isNullAt(row)
          ? null
          : new Elements(
              partsOf(
                  row, arrays.offsets(), ((ArrayType) type).getElementType(), arrays.elements()));
    }

    @Override
    public @Nullable MapValue getMap(int row) {
      MapVector maps = (MapVector) values;
      MapType map = (MapType) type;
      return isNullAt(row)
          ? null
          : new Entries(
              partsOf(row, maps.offsets(), map.getKeyType(), maps.keys()),
              partsOf(row, maps.offsets(), map.getValueType(), maps.values()));
    }

    @Override
    public void close() {}

    private View partsOf(int row, int[] offsets, DataType partType, Vector parts) {
      return new View(
          partType, parts, offsets[start + row], offsets[start + row + 1] - offsets[start + row]);
    }
  }

  private record Elements(View elements) implements ArrayValue {
    @Override
    public int getSize() {
      return elements.size();
    }

    @Override
    public ColumnVector getElements() {
      return elements;
    }
  }

  private record Entries(View keys, View values) implements MapValue {
    @Override
    public int getSize() {
      return keys.size();
    }

    @Override
    public ColumnVector getKeys() {
      return keys;
    }

    @Override
    public ColumnVector getValues() {
      return values;
    }
  }
}
