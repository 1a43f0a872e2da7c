package dev.segue.operators.aggregate.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueLayoutTest {
  /** Comparing each with each would take billions of steps. */
  @Test
  void matchesManyAggregatesByAnIndex() {
    List<String> sums = IntStream.range(0, 50_000).mapToObj("sum(c%d): bigint"::formatted).toList();
    ValueLayout stored = ValueLayout.first(sums.subList(1, sums.size()));
    ValueLayout changed = stored.changedTo(sums);
    assertThat(changed.parts().stream().filter(part -> part.generation() > 0))
        .containsExactly(new ValueLayout.Part(sums.get(0), 1));
    assertThat(stored.changesTypeIn(changed)).isFalse();
  }
}
