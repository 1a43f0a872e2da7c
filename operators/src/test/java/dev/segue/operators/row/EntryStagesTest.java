package dev.segue.operators.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.Location;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.StreamType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryStagesTest {
  /** Each step passes on all the columns, so their number must not follow that of the entries. */
  @ParameterizedTest
  @CsvSource({"id + #, id - #, 0", "id + #, A# * 2, 2", "rand(), a# + a0, 2"})
  void thousandsOfEntriesAreFewSteps(String first, String second, int steps) {
    Map<String, Node> entries = new LinkedHashMap<>();
    for (int i = 0; i < 2000; i++) {
      entries.put("a" + i, Node.scalar(first.replace("#", String.valueOf(i))));
      entries.put("b" + i, Node.scalar(second.replace("#", String.valueOf(i))));
    }
    assertThat(
            new WithColumnStep()
                .expand(
                    new Node.Entries(entries, Location.NOWHERE),
                    StreamType.of(TypeParser.parseSchema("id int"))))
        .hasSize(steps);
  }
}
