package dev.segue.operators.row;

import static dev.segue.operators.StepHarness.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.operators.StepHarness;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepDefinition;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowStepsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      filter     | name = 'b' and id > 1            | id name x attrs | 3 b null {}
      drop       | [attrs, X]                       | id name         | 1 b; 2 null; 3 b
      rename     | {id: name, name: id}             | name id x attrs | 1 b NaN {p=1, q=2}; 2 null 1.5 null; 3 b null {}
      withColumn | {attrs: id * 2}                  | id name x attrs | 1 b NaN 2; 2 null 1.5 4; 3 b null 6
      fillNa     | {x: 0, name: '010'}              | id name x attrs | 1 b 0.0 {p=1, q=2}; 2 010 1.5 null; 3 b 0.0 {}
      select     | [id + 1 as next, name]           | next name       | 2 b; 3 null; 4 b
      select     | ['explode(attrs) as (k, v)', id] | k v id          | p 1 1; q 2 1
      select     | [id, explode_outer(attrs)]       | id key value    | 1 p 1; 1 q 2; 2 null null; 3 null null
      """)
  void gives(String name, String properties, String columns, String rows) {
    StepHarness step = named(name, properties);
    assertThat(step.plan().lineage().output().names()).containsExactly(columns.split(" "));
    step.batch("1, 'b', 'NaN', map('p', 1, 'q', 2)", "2, null, 1.5, null", "3, 'b', null, map()")
        .expect(rows.split("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      drop      | nmae                             | there is no column `nmae`. Did you mean `name`?
      drop      | [id, name, x, attrs]             | no column would be left
      select    | [explode(attrs), explode(attrs)] | only one `explode`
      fillNa    | {id: none}                       | the column is int
      sample    | {fraction: 2}                    | `fraction` must be from 0 to 1
      watermark | {column: id, delay: 1m}          | an event time is a timestamp
      """)
  void refuses(String name, String properties, String message) {
    named(name, properties).expectRefusal(message);
  }

  @Test
  void aSampleFollowsFromItsSeed() {
    List<String> kept = sample(1);
    assertThat(kept).hasSizeBetween(200, 300).isEqualTo(sample(1)).isNotEqualTo(sample(2));
  }

  @Test
  void aWatermarkPassesRowsOnAndMarksItsColumn() {
    StepHarness step = step(new WatermarkStep(), "id int, ts timestamp", "{column: ts, delay: 1m}");
    assertThat(step.batch("1, 5").expect("1 5").plan().rows())
        .isInstanceOfSatisfying(
            RowEffect.MarksEventTime.class, mark -> assertThat(mark.column()).isOne());
  }

  private static List<String> sample(int seed) {
    return step(new SampleStep(), "id int", "{fraction: 0.25, seed: " + seed + "}")
        .batch(IntStream.range(0, 1000).mapToObj(Integer::toString).toArray(String[]::new))
        .output();
  }

  private static StepHarness named(String name, String properties) {
    for (StepDefinition<?> definition : ServiceLoader.load(StepDefinition.class)) {
      if (definition.name().equals(name)) {
        return step(definition, "id int, name string, x double, attrs map<string,int>", properties);
      }
    }
    throw new AssertionError("no step is registered as " + name);
  }
}
