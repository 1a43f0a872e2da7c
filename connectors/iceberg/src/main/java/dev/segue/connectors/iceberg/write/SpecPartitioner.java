package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.read.IcebergTypes;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.Partitioner;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Partitions rows by an Iceberg spec. A partition's name is the spec's id and its values in
 * Iceberg's binary form.
 */
final class SpecPartitioner implements Partitioner {
  private static final String NULL = "?";
  private static final Map<String, Long> MICROS_PER_UNIT =
      Map.of("hour", 3_600_000_000L, "day", 86_400_000_000L);

  private final int specId;
  private final List<Term> terms = new ArrayList<>();

  /**
   * One field of the spec.
   *
   * @param path the positions of its column and of the structs around it; empty if it is not
   *     written
   * @param microsPerUnit what to divide a timestamp by for the same partitions, or 0
   */
  private record Term(
      List<Integer> path,
      boolean isIdentity,
      long microsPerUnit,
      SerializableFunction<Object, ?> transform,
      Type result)
      implements Serializable {
    Vector sourceIn(Batch rows) {
      Vector vector = path.isEmpty() ? new NullVector(rows.size()) : rows.column(path.get(0));
      for (int depth = 1; depth < path.size(); depth++) {
        vector = ((StructVector) vector).fields().get(path.get(depth));
      }
      return vector;
    }

    @Nullable Object valueAt(Vector source, int row) {
      Object value = source.value(row);
      return value == null ? null : transform.apply(IcebergTypes.toIceberg(value));
    }

    Vector keyOf(Batch rows) {
      Vector source = sourceIn(rows);
      if (isIdentity || source instanceof NullVector) {
        return source;
      } else if (microsPerUnit > 0
          && source instanceof LongVector times
          && source.type().isTimestamp()) {
        long[] units = new long[rows.size()];
        Arrays.setAll(units, row -> Math.floorDiv(times.values()[row], microsPerUnit));
        return new LongVector(Primitive.BIGINT, units.length, units, source.nulls());
      }
      boolean isNumber =
          result.typeId() == Type.TypeID.INTEGER || result.typeId() == Type.TypeID.DATE;
      VectorBuilder keys = VectorBuilder.of(isNumber ? Primitive.INT : source.type(), rows.size());
      for (int row = 0; row < rows.size(); row++) {
        keys.appendValue(IcebergTypes.valueOf(valueAt(source, row), result, keys.type()));
      }
      return keys.build();
    }
  }

  /** A partition, as a name gives it back. */
  record Partition(PartitionSpec spec, StructLike values) {
    static Partition parse(String name, TableMetadata table) {
      String[] parts = name.split(",", -1);
      PartitionSpec spec = table.spec(Integer.parseInt(parts[0]));
      PartitionData values = new PartitionData(spec.partitionType());
      for (int i = 0; i < values.size(); i++) {
        values.set(
            i,
            parts[i + 1].equals(NULL)
                ? null
                : Conversions.fromByteBuffer(
                    values.getType(i), ByteBuffer.wrap(Base64.getDecoder().decode(parts[i + 1]))));
      }
      return new Partition(spec, values);
    }
  }

  @SuppressWarnings("unchecked")
  SpecPartitioner(PartitionSpec spec, List<TableColumn> columns) {
    specId = spec.specId();
    for (PartitionField field : spec.fields()) {
      Transform<Object, ?> transform = (Transform<Object, ?>) field.transform();
      if (transform instanceof UnknownTransform) {
        throw new SegueException(
            "the table is partitioned by the transform `"
                + transform
                + "`, which Segue does not know.");
      }
      List<Integer> path = transform.isVoid() ? List.of() : pathOf(field.sourceId(), columns);
      terms.add(
          new Term(
              path,
              transform.isIdentity(),
              MICROS_PER_UNIT.getOrDefault(transform.toString(), 0L),
              transform.bind(spec.schema().findType(field.sourceId())),
              spec.partitionType().fieldType(field.name())));
    }
  }

  @Override
  public List<Vector> keysOf(Batch rows) {
    return terms.stream().map(term -> term.keyOf(rows)).toList();
  }

  @Override
  public String nameOf(Batch rows) {
    StringJoiner name = new StringJoiner(",").add(Integer.toString(specId));
    for (Term term : terms) {
      Object value = term.valueAt(term.sourceIn(rows), 0);
      name.add(
          value == null
              ? NULL
              : Base64.getEncoder()
                  .encodeToString(
                      ByteBuffers.toByteArray(Conversions.toByteBuffer(term.result(), value))));
    }
    return name.toString();
  }

  private static List<Integer> pathOf(int id, List<TableColumn> columns) {
    for (int index = 0; index < columns.size(); index++) {
      List<Integer> rest = pathOf(id, columns.get(index).children());
      if (columns.get(index).id() == id || !rest.isEmpty()) {
        return Stream.concat(Stream.of(index), rest.stream()).toList();
      }
    }
    return List.of();
  }
}
