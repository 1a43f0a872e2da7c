package dev.segue.sinks.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleSinkTest {
  private static final StructType SCHEMA =
      TypeParser.parseSchema("id int, note string, at array<timestamp>");

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final ConsoleSink sink =
      new ConsoleSink(SCHEMA, false, 2, 100, new PrintStream(printed, false, UTF_8));

  @Test
  void printsTheFirstRowsWithControlCharactersEscaped() {
    Batch first = Batch.of(SCHEMA, List.of(List.of(1, "a\nb\033[2J", List.of(Instant.EPOCH))));
    Batch second =
        Batch.of(SCHEMA, List.of(Arrays.asList(200, "日本", null), Arrays.asList(3, "unseen", null)));
    sink.commit(Sink.Commit.ofRows(7, List.of(first, second)));
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "Batch 7: the first 2 of 3 rows",
            "+-----+---------------+-----------------------+",
            "|  id | note          | at                    |",
            "+-----+---------------+-----------------------+",
            "|   1 | a\\nb\\u001b[2J | [1970-01-01 00:00:00] |",
            "| 200 | 日本          | NULL                  |",
            "+-----+---------------+-----------------------+",
            "");
  }

  @Test
  void printsNothingForABatchWithoutRows() {
    sink.commit(Sink.Commit.ofRows(0, List.of()));
    assertThat(printed.size()).isZero();
  }
}
