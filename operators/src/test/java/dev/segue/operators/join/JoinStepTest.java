package dev.segue.operators.join;

import static dev.segue.operators.StepHarness.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.operators.StepHarness;
import dev.segue.spi.vector.Batch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinStepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      inner | b 1 10; b 1 20
      left  | b 1 10; b 1 20; null 2 null; c 3 null
      semi  | b 1
      anti  | null 2; c 3
      """)
  void keysComeFirstAndANullMatchesNothing(String how, String rows) {
    join("keys: name, how: " + how)
        .table("name string, rank int", "'b', 10", "'b', 20", "null, 30")
        .batch("1, 'b'", "2, null", "3, 'c'")
        .expect(rows.split("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inner | b 15 10; b 25 10; b 25 20
          left  | b 5 null; b 15 10; c 15 null; b 25 10; b 25 20; b 7 null
          semi  | b 15; b 25
          anti  | b 5; c 15; b 7
          """)
  void aConditionDecidesAmongTheRowsWithAKeyAndOrderIsKept(String how, String rows) {
    join("keys: name, condition: id >= rank, how: " + how)
        .table("name string, rank int", "'b', 10", "'b', 20", "'b', null")
        .batch("5, 'b'", "15, 'b'", "15, 'c'", "25, 'b'", "7, 'b'")
        .expect(rows.split("; "));
  }

  @Test
  void aConditionNeedsNoKeys() {
    join("condition: id between low and high")
        .table("low int, high int", "0, 9", "5, 20")
        .batch("7, 'a'", "30, 'b'")
        .expect("7 a 0 9", "7 a 5 20");
    join("condition: name <=> label and id + 1 = next")
        .table("label string, next int", "null, 2", "'a', 2")
        .batch("1, null", "2, 'a'")
        .expect("1 null null 2");
  }

  @Test
  void aTablesUnmatchedRowsAreRefused() {
    join("keys: id, how: full").table("id int").expectRefusal("could never give", "Use `inner`");
    join("how: left").table("rank int").expectRefusal("`keys`", "`condition`");
  }

  @Test
  void keysMeetInTheirCommonType() {
    join("keys: id")
        .table("id double, rank int", "1, 10", "2.5, 20")
        .batch("1, 'a'", "2, 'b'")
        .expect("1 a 10");
  }

  @Test
  void aRowMayMatchMoreRowsThanABatchHolds() {
    String[] table =
        IntStream.range(0, Batch.ROWS + 1).mapToObj(rank -> "1, " + rank).toArray(String[]::new);
    assertThat(join("keys: id").table("id int, rank int", table).batch("1, 'a'").output())
        .hasSize(table.length)
        .doesNotHaveDuplicates();
  }

  @Test
  void columnsThatCannotMeetAreRefused() {
    join("keys: id").table("id int, name string").expectRefusal("both sides have a column `name`");
    join("keys: id")
        .table("id array<int>")
        .expectRefusal("is int in the stream, but array<int> in the table");
  }

  private static StepHarness join(String properties) {
    return step(new JoinStep(), "id int, name string", "{with: table, " + properties + "}");
  }
}
