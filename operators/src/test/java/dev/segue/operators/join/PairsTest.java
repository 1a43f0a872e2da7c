package dev.segue.operators.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.List;
import org.junit.jupiter.api.Test;

class PairsTest {
  @Test
  void aBufferOfWideRowsIsFullLongBeforeABatchOfRows() {
    StructType schema = TypeParser.parseSchema("text string, parts array<string>");
    String megabyte = "x".repeat(1 << 20);
    long[] bytes =
        Pairs.bytesOfRows(
            Batch.of(
                schema, List.of(List.of("", List.of()), List.of(megabyte, List.of(megabyte)))));

    assertThat(pairsUntilFull(bytes[0])).isEqualTo(Batch.ROWS);
    assertThat(pairsUntilFull(bytes[1])).isEqualTo(4);
  }

  private static int pairsUntilFull(long bytes) {
    Pairs pairs = new Pairs();
    boolean isFull = false;
    while (!isFull) {
      isFull = pairs.add(0, 0, bytes);
    }
    return pairs.size();
  }
}
