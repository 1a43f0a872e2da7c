package dev.segue.operators.user;

import static dev.segue.operators.StepHarness.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Operator;
import dev.segue.api.Row;
import dev.segue.operators.StepHarness;
import dev.segue.spi.vector.Batch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OperatorStepTest {
  static final class Repeat extends Operator<Repeat.Properties> {
    record Properties(int times) {}

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      for (int time = 1; time <= properties().times(); time++) {
        out.accept(row.with("id", time * 12 / row.getInt("id")));
      }
    }
  }

  @Test
  void anOperatorGetsItsPropertiesAndGivesAnyNumberOfRows() {
    repeat(2).batch("1", "3").expect("12", "24", "4", "8");
    repeat(0).batch("1").expect();
    assertThat(repeat(Batch.ROWS + 1).batch("1").output())
        .hasSize(Batch.ROWS + 1)
        .doesNotHaveDuplicates();
  }

  @Test
  void itsFailureNamesItsClass() {
    assertThatThrownBy(() -> repeat(1).batch("0")).hasMessageContainingAll("Repeat", "by zero");
  }

  @Test
  void aClassThatIsNoOperatorIsRefused() {
    step(new OperatorStep(), "id int", "class: java.lang.String").expectRefusal("must extend");
    step(new OperatorStep(), "id int", "class: com.acme.Absent")
        .expectRefusal("there is no class", "--jars");
  }

  @Test
  void aFunctionStepCannotBeWrittenInAJobFile() {
    step(new FunctionStep.MapStep(), "id int", "id + 1").expectRefusal("takes a Java function");
  }

  private static StepHarness repeat(int times) {
    return step(
        new OperatorStep(),
        "id int",
        "{class: " + Repeat.class.getCanonicalName() + ", times: " + times + "}");
  }
}
