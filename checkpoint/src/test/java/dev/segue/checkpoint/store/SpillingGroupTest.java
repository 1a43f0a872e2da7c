package dev.segue.checkpoint.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.bytes.KeyHash;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SpillingGroupTest {
  private static final int LIMIT = 1 << 20;

  private final HeapBudget budget = HeapBudget.of(LIMIT);
  private final SpillingStores stores = new SpillingStores(budget);

  @AfterEach
  void closingGivesTheWholeBudgetBack() throws IOException {
    stores.close();
    assertThat(budget.total()).isEqualTo(HeapBudget.Usage.NONE);
  }

  @Test
  void aStateThatFitsNeverMeetsTheDisk() {
    SpillingGroup group = stores.create();
    addBatch(group, 0, 1000, "");

    assertThat(group.direct()).isInstanceOf(MemoryGroup.class);
    assertThat(budget.total().diskBytes()).isZero();
  }

  @Test
  void theHeapStaysWithinItsLimitWhileFiltersWouldOutgrowIt() {
    List<SpillingGroup> groups = Stream.generate(stores::create).limit(8).toList();
    for (int first = 0; first < 100_000; first += 1000) {
      for (SpillingGroup group : groups) {
        assertThat(addBatch(group, first, 1000, "")).isEqualTo(1000);
      }
      assertThat(budget.total().heapBytes()).isLessThan(LIMIT + LIMIT / 4);
    }
    assertThat(addBatch(groups.get(0), 0, 100_010, "")).isEqualTo(10);
  }

  @Test
  void longKeysThatDifferOnlyAtTheirEndsDoNotFillTheIndex() {
    SpillingGroup group = stores.create();
    addBatch(group, 0, 10_000, "x".repeat(1000));

    assertThat(budget.total().heapBytes()).isLessThan(budget.total().diskBytes() / 20);
    assertThat(addBatch(group, 9990, 20, "x".repeat(1000))).isEqualTo(10);
  }

  @Test
  void aGroupIsBackOnTheHeapOnceItsRunsHaveExpired() {
    SpillingGroup group = stores.create();
    addBatch(group, 0, 20_000, "");
    assertThat(group.direct()).isSameAs(group);

    group.evict(20_000, null);
    addBatch(group, 30_000, 5, "");

    assertThat(group.direct()).isInstanceOf(MemoryGroup.class);
    assertThat(group.size()).isEqualTo(5);
    assertThat(budget.total().diskBytes()).isZero();
  }

  @Test
  void anInterruptCostsOnlyTheGroupsThatWereOnDisk() {
    SpillingGroup group = stores.create();
    addBatch(group, 0, 20_000, "");

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> addBatch(group, 0, 1, "")).hasMessageContaining("cannot be kept in");
    assertThat(Thread.interrupted()).isTrue();

    assertThat(group.isIntact()).isFalse();
    SpillingGroup again = stores.create();
    addBatch(again, 0, 20_000, "");
    assertThat(addBatch(again, 0, 20_001, "")).isEqualTo(1);
  }

  /** Adds numbered keys, each of which expires at its number, and returns how many were new. */
  private static int addBatch(SpillingGroup group, int first, int count, String prefix) {
    int added = 0;
    for (int number = first; number < first + count; number++) {
      byte[] key = (prefix + number).getBytes(UTF_8);
      added +=
          group.direct().add(key, 0, key.length, KeyHash.of(key, 0, key.length), number) ? 1 : 0;
    }
    group.settle();
    group.rest();
    return added;
  }
}
