package dev.segue.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;

/** Adds up the statistics of a file's row groups. It knows only the layouts that Segue writes. */
final class ColumnSummaries {
  private ColumnSummaries() {}

  static List<ColumnSummary> of(SchemaNode.Struct struct, List<RowGroup> groups) {
    List<ColumnSummary> summaries = new ArrayList<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      if (struct.fields().get(i) instanceof SchemaNode.Struct inner) {
        summaries.addAll(of(inner, groups));
      } else if (struct.fields().get(i) instanceof SchemaNode.Leaf leaf && !groups.isEmpty()) {
        summaries.add(of(leaf, struct.ids().get(i), groups));
      }
    }
    return summaries;
  }

  private static ColumnSummary of(SchemaNode.Leaf leaf, int id, List<RowGroup> groups) {
    List<String> path = List.of();
    long bytes = 0;
    long nulls = 0;
    boolean isBounded = true;
    List<byte[]> bounds = new ArrayList<>();
    for (RowGroup group : groups) {
      ColumnMetaData chunk = group.getColumns().get(leaf.column()).getMeta_data();
      Statistics statistics = chunk.getStatistics();
      path = chunk.getPath_in_schema();
      bytes += chunk.getTotal_compressed_size();
      nulls += statistics.getNull_count();
      if (statistics.isSetMin_value() && statistics.isSetMax_value()) {
        bounds.add(statistics.getMin_value());
        bounds.add(statistics.getMax_value());
      } else {
        isBounded &= statistics.getNull_count() == group.getNum_rows();
      }
    }
    if (!isBounded || bounds.isEmpty()) {
      return new ColumnSummary(path, id, leaf.type(), bytes, nulls, null, null);
    }
    bounds.sort(order(leaf));
    return new ColumnSummary(
        path,
        id,
        leaf.type(),
        bytes,
        nulls,
        decode(leaf, bounds.get(0)),
        decode(leaf, bounds.get(bounds.size() - 1)));
  }

  private static Comparator<byte[]> order(SchemaNode.Leaf leaf) {
    return switch (leaf.physical()) {
      case BYTE_ARRAY -> Arrays::compareUnsigned;
      case FLOAT, DOUBLE -> Comparator.comparingDouble(ColumnSummaries::floating);
      case BOOLEAN, INT32, INT64 -> Comparator.comparingLong(ColumnSummaries::whole);
      default -> Comparator.comparing(BigInteger::new);
    };
  }

  private static Object decode(SchemaNode.Leaf leaf, byte[] stored) {
    return switch (leaf.physical()) {
      case BYTE_ARRAY -> leaf.type() == Primitive.STRING ? new String(stored, UTF_8) : stored;
      case FLOAT -> (float) floating(stored);
      case DOUBLE -> floating(stored);
      case BOOLEAN, INT32, INT64 -> Values.box(leaf.type(), whole(stored));
      default -> new BigDecimal(new BigInteger(stored), ((DecimalType) leaf.type()).scale());
    };
  }

  private static long whole(byte[] stored) {
    return switch (stored.length) {
      case Long.BYTES -> LittleEndian.readLong(stored, 0);
      case Integer.BYTES -> LittleEndian.readInt(stored, 0);
      default -> stored[0];
    };
  }

  private static double floating(byte[] stored) {
    return stored.length == Float.BYTES
        ? Float.intBitsToFloat((int) whole(stored))
        : Double.longBitsToDouble(whole(stored));
  }
}
