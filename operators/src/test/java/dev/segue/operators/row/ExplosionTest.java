package dev.segue.operators.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.NamedExpression;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExplosionTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("a array<int>");

  /** Counts what it is given, and repeats the input's columns or none. */
  private static final class Tally implements Explosion.Consumer {
    private final boolean keepsInput;
    private long rows;
    private long sum;
    private long largestBytes;

    Tally(boolean keepsInput) {
      this.keepsInput = keepsInput;
    }

    @Override
    public Batch prepare(Batch input) {
      return keepsInput ? input : input.withColumns(List.of());
    }

    @Override
    public void accept(Batch repeated, List<Vector> generated) {
      assertThat(repeated.size()).isBetween(1, Batch.ROWS);
      rows += repeated.size();
      sum += Arrays.stream(((LongVector) generated.get(0)).values(), 0, repeated.size()).sum();
      largestBytes = Math.max(largestBytes, repeated.estimateBytes());
    }
  }

  @Test
  void aLargeArrayThatIsKeptComesInBatchesOfBoundedBytes() throws IOException {
    Tally tally =
        explode(
            "explode(a)",
            true,
            List.of(IntStream.range(0, 5000).boxed().toList(), List.of(), List.of(7)));
    assertThat(tally.rows).isEqualTo(5001);
    assertThat(tally.sum).isEqualTo(5000 * 4999 / 2 + 7);
    assertThat(tally.largestBytes).isLessThan(2 * RowSizes.BATCH_BYTES);
  }

  @Test
  void noRowIsLostBetweenSlices() throws IOException {
    Tally tally =
        explode("explode(sequence(1, a[0]))", false, Collections.nCopies(101, List.of(30_000)));
    assertThat(tally.rows).isEqualTo(101 * 30_000);
    assertThat(tally.sum).isEqualTo(101 * (30_000L * 30_001 / 2));
  }

  private static Tally explode(String generator, boolean keepsInput, List<List<Integer>> arrays)
      throws IOException {
    Tally tally = new Tally(keepsInput);
    new Explosion(
            new NamedExpression("n", ExpressionParser.parse(generator)),
            new ExpressionCompiler(SCHEMA, new Environment(List.of(), () -> 0)))
        .explode(Batch.of(SCHEMA, arrays.stream().map(List::of).toList()), tally);
    return tally;
  }
}
