package dev.segue.formats.parquet;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.RowGroup;

/** Tells by statistics which {@code bigint} fields of a file a double may round, at any depth. */
record NarrowedTypes(List<RowGroup> groups) {
  private static final long GREATEST_EXACT = 1L << 53;

  StructType ofStruct(SchemaNode.Struct struct) {
    return new StructType(
        IntStream.range(0, struct.fields().size())
            .mapToObj(field -> new Field(struct.type().name(field), of(struct.fields().get(field))))
            .toList());
  }

  private DataType of(SchemaNode node) {
    if (node instanceof SchemaNode.Struct struct) {
      return ofStruct(struct);
    } else if (node instanceof SchemaNode.Repeated list) {
      return new ArrayType(of(list.element()));
    } else if (node instanceof SchemaNode.Keyed map) {
      return new MapType(of(map.key()), of(map.value()));
    }
    return node instanceof SchemaNode.Leaf leaf
            && leaf.type() == Primitive.BIGINT
            && groups.stream().noneMatch(group -> passesDouble(leaf, group))
        ? Primitive.INT
        : node.type();
  }

  private static boolean passesDouble(SchemaNode.Leaf leaf, RowGroup group) {
    LongVector bounds = new ChunkStatistics(leaf, group).bounds();
    return bounds != null
        && (bounds.values()[0] < -GREATEST_EXACT || bounds.values()[1] > GREATEST_EXACT);
  }
}
