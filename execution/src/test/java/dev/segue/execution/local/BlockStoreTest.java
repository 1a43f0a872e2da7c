package dev.segue.execution.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.execution.task.BlockId;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockStoreTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("n int, text string");

  @Test
  void givesBatchesBackInOrderWhenMostOfThemSpilled() throws IOException {
    BlockId even = new BlockId(0, 0, 0);
    BlockId odd = new BlockId(0, 1, 0);
    try (BlockStore store = new BlockStore(100)) {
      for (int n = 0; n < 40; n++) {
        store.write(n % 2 == 0 ? even : odd, Batch.of(SCHEMA, List.of(List.of(n, "row " + n))));
      }

      assertThat(store.read(odd))
          .map(batch -> batch.column(1).value(0))
          .isEqualTo(IntStream.range(0, 20).mapToObj(i -> "row " + (2 * i + 1)).toList());
      store.release(0);
      assertThat(store.read(even)).isEmpty();
    }
  }
}
