package dev.segue.formats.parquet;

import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of every type, with the patterns that steer the choice of encodings. */
final class RandomRows {
  static final StructType SCHEMA =
      TypeParser.parseSchema(
          """
      a boolean, b tinyint, c smallint, d int, e bigint, f float, g double, h string, i binary,
      j date, k timestamp, l decimal(7,2), m decimal(18,4), n decimal(38,10), o array<int>,
      p map<string, array<double>>, q struct<x: string, y: struct<z: bigint>>,
      r array<array<struct<x: boolean, y: map<int, string>>>>
      """);

  private static final int[] DISTINCT_VALUES = {1, 7, 500, Integer.MAX_VALUE};
  private static final double[] NULL_SHARES = {0, 0, 0.001, 0.3, 1};

  private final Random random;
  private int distinct;
  private double nullShare;

  RandomRows(long seed) {
    random = new Random(seed);
  }

  /** Batches of varied sizes, some of them selections. Each column has its own habits. */
  List<Batch> batches(int rows) {
    List<Vector> columns = new ArrayList<>();
    for (Field field : SCHEMA.fields()) {
      VectorBuilder builder = VectorBuilder.of(field.type(), rows);
      for (int row = 0; row < rows; row++) {
        if (row == 0 || random.nextInt(rows) == 0) {
          distinct = DISTINCT_VALUES[random.nextInt(DISTINCT_VALUES.length)];
          nullShare = NULL_SHARES[random.nextInt(NULL_SHARES.length)];
        }
        builder.appendValue(nullable(field.type()));
      }
      columns.add(builder.build());
    }
    Batch all = new Batch(columns, rows);
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < rows; ) {
      int to = Math.min(rows, from + random.nextInt(random.nextBoolean() ? 20 : 10_000));
      batches.add(all.select(Vectors.range(from, to), to - from));
      from = to;
    }
    return batches;
  }

  private @Nullable Object nullable(DataType type) {
    return random.nextDouble() < nullShare ? null : value(type);
  }

  private Object value(DataType type) {
    List<@Nullable Object> items = new ArrayList<>();
    if (type instanceof StructType struct) {
      struct.fields().forEach(field -> items.add(nullable(field.type())));
      return items;
    } else if (type instanceof ArrayType array) {
      IntStream.range(0, random.nextInt(4)).forEach(i -> items.add(nullable(array.element())));
      return items;
    } else if (type instanceof MapType map) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      IntStream.range(0, random.nextInt(3))
          .forEach(i -> entries.put(value(map.key()), nullable(map.value())));
      return entries;
    }
    return scalar(type, new SplittableRandom(random.nextInt(distinct)).nextLong());
  }

  private static Object scalar(DataType type, long bits) {
    if (type instanceof DecimalType decimal) {
      BigInteger unscaled =
          BigInteger.valueOf(bits).pow(3).remainder(BigInteger.TEN.pow(decimal.precision()));
      return new BigDecimal(unscaled, decimal.scale());
    }
    String text =
        "é€".repeat((int) (bits & 3)) + Long.toHexString(bits).substring(0, (int) (bits >>> 61));
    return switch ((Primitive) type) {
      case BOOLEAN -> bits < 0;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case STRING -> text;
      case BINARY -> BigInteger.valueOf(bits).toByteArray();
      case DATE -> Values.box(type, bits % 700_000);
      case TIMESTAMP -> Values.box(type, bits >> 8);
      default -> Values.box(type, bits);
    };
  }
}
