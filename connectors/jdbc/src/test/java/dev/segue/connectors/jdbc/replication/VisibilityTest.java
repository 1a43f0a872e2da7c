package dev.segue.connectors.jdbc.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VisibilityTest {
  @Test
  void seesWhatHadEndedWhenItWasTaken() {
    Visibility snapshot = Visibility.parse("10:20:10,14");
    assertThat(IntStream.of(9, 10, 11, 14, 19, 20, 21).filter(snapshot::sees))
        .containsExactly(9, 11, 19);
  }

  @Test
  void takesTheLogsShortIdsFromEitherSideOfAWraparound() {
    long wrap = 3L << 32;
    Visibility snapshot =
        Visibility.parse((wrap - 5) + ":" + (wrap + 8) + ":" + (wrap - 5) + "," + (wrap + 4));
    assertThat(IntStream.of(-6, -5, -1, 3, 4, 7, 8).filter(snapshot::sees))
        .containsExactly(-6, -1, 3, 7);
    assertThat(Visibility.parse((wrap - 2) + ":" + (wrap - 2) + ":").sees(3)).isFalse();
  }
}
