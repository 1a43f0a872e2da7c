package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide decimals are computed as longs where they fit, which must not change a result. */
class WideDecimalsTest {
  private static final StructType SCHEMA =
      TypeParser.parseSchema("a decimal(22,2), b decimal(38,10), n bigint");
  private static final long[] EDGES = {0, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE, 3_037_000_500L};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a + b",
        "a - b",
        "b - a",
        "a * b",
        "a * a",
        "b * b",
        "a + n",
        "0.908 * n",
        "n * a",
        "a < b",
        "a = n",
        "a >= 0.5",
        "cast(a as decimal(30,6))",
        "cast(b as decimal(38,2))",
        "cast(n as decimal(19,0))",
        "cast(a as decimal(38,21))",
        "if(n > 0, a, -a)"
      })
  void bothFormsGiveTheSameResults(String expression) {
    Random random = new Random(expression.hashCode());
    for (int trial = 0; trial < 300; trial++) {
      List<Vector> small = new ArrayList<>();
      List<Vector> objects = new ArrayList<>();
      for (int column = 0; column < 2; column++) {
        WideDecimalVector values =
            new WideDecimalVector(
                SCHEMA.type(column), 2, draw(random), new boolean[] {false, random.nextBoolean()});
        small.add(values);
        objects.add(new WideDecimalVector(values.type(), 2, values.values(), values.nulls()));
      }
      long[] whole = draw(random);
      small.add(new LongVector(Primitive.BIGINT, 2, whole, null));
      // The type that a bigint has beside a decimal.
      objects.add(
          new WideDecimalVector(
              new DecimalType(20, 0),
              2,
              LongStream.of(whole).mapToObj(BigDecimal::valueOf).toArray(BigDecimal[]::new),
              null));

      assertThat(outcome(expression, small)).isEqualTo(outcome(expression, objects));
    }
  }

  private static long[] draw(Random random) {
    return LongStream.generate(
            () ->
                random.nextInt(8) == 0
                    ? EDGES[random.nextInt(EDGES.length)]
                    : random.nextLong() >> random.nextInt(Long.SIZE))
        .limit(2)
        .toArray();
  }

  private static List<String> outcome(String expression, List<Vector> columns) {
    StructType schema =
        new StructType(
            IntStream.range(0, 3)
                .mapToObj(i -> new Field(SCHEMA.name(i), columns.get(i).type()))
                .toList());
    try {
      return new Table(schema, new Batch(columns, 2)).evaluate(expression);
    } catch (SegueException e) {
      assertThat(e).hasMessageContaining("overflows");
      return List.of("overflow");
    }
  }
}
