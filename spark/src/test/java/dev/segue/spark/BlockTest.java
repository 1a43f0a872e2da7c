package dev.segue.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.error.UnavailableException;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockTest {
  private final Block reported = new Block(0, 0, List.of(new byte[] {1, 2}));

  @Test
  void acceptsTheSameBytesComputedAgain() {
    Block again = new Block(0, 0, List.of(new byte[] {1, 2}));

    assertThat(Block.verified(again, reported.checksum())).isSameAs(again);
  }

  @Test
  void otherBytesMakeTheBatchStartAgain() {
    Block again = new Block(0, 0, List.of(new byte[] {2, 1}));

    assertThatThrownBy(() -> Block.verified(again, reported.checksum()))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("came out differently");
  }
}
