package dev.segue.spi.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class KeyRepeatsTest {
  private static final int ROWS = 2000;

  private final Random random = new Random(1);

  @Test
  void leavesFewKeysFromWhichEveryRowsComesBack() {
    StructType pair = TypeParser.parseSchema("a int, b int");
    List<Vector> key =
        List.of(
            drawn(Primitive.BIGINT, 0L, 1L, null),
            drawn(Primitive.STRING, "", "a", null),
            drawn(pair, List.of(0, 1), Arrays.asList(null, null), null));

    KeyRepeats.Found found = new KeyRepeats().find(key, ROWS);

    assertThat(found.size()).isLessThan(ROWS / 10);
    assertSpreadsTo(key, found);
  }

  @Test
  void keysWithTheSameHashStayApart() {
    long[] first = IntStream.range(0, ROWS).mapToLong(row -> row % 2).toArray();
    long[] second =
        Arrays.stream(first)
            .map(value -> -Long.rotateLeft(value * 0x9e3779b97f4a7c15L, 32))
            .toArray();
    List<Vector> key =
        List.of(
            new LongVector(Primitive.BIGINT, ROWS, first, null),
            new LongVector(Primitive.BIGINT, ROWS, second, null));

    assertSpreadsTo(key, new KeyRepeats().find(key, ROWS));
  }

  private Vector drawn(DataType type, @Nullable Object... values) {
    return Vectors.of(type, Arrays.asList(values))
        .select(random.ints(ROWS, 0, values.length).toArray(), ROWS);
  }

  private static void assertSpreadsTo(List<Vector> key, KeyRepeats.Found found) {
    Batch spread = new Batch(found.keys().stream().map(found::spread).toList(), ROWS);
    for (int row = 0; row < ROWS; row++) {
      assertThat(spread.row(row)).isEqualTo(new Batch(key, ROWS).row(row));
    }
  }
}
