package dev.segue.operators.rank;

import static dev.segue.operators.StepHarness.step;

import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopStepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2                                   | 1 b; 2 null
      {n: 2, orderBy: name desc}          | 1 b; 3 b
      {n: 2, orderBy: [name, id desc]}    | 2 null; 3 b
      {n: 9, orderBy: name nulls last}    | 1 b; 3 b; 2 null
      """)
  void givesTheFirstRowsAndTiesKeepTheirOrder(String properties, String rows) {
    step(new TopStep(), "id int, name string", properties)
        .batch("1, 'b'", "2, null", "3, 'b'")
        .expect(rows.split("; "));
  }

  @Test
  void aLaterCallCanDisplaceTheBestRowsSoFar() {
    step(new TopStep(), "id int", "{n: 2, orderBy: id}")
        .batch(ids(9, 4, 7, 8, 6), ids(5, 3, 9))
        .expect("3", "4");
  }

  @Test
  void aNegativeNumberIsRefused() {
    step(new TopStep(), "id int", "-1").expectRefusal("`n` cannot be negative");
  }

  private static Batch ids(Integer... ids) {
    return new Batch(List.of(Vectors.of(Primitive.INT, List.of(ids))), ids.length);
  }
}
