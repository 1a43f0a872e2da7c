package dev.segue.execution.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GroupOrderTest {
  @Test
  void rowsOfOneGroupComeTogetherInReadOrder() {
    GroupOrder order = GroupOrder.of(new int[] {3, 0, 3, 1, 0, 3}, 5);

    assertThat(order.rows()).containsExactly(1, 4, 3, 0, 2, 5);
    assertThat(order.rowsOf(1, 4)).containsExactly(3, 0, 2, 5);
    assertThat(order.rowsOf(2, 3)).isEmpty();
    assertThat(order.rowsOf(4, 5)).isEmpty();
  }
}
