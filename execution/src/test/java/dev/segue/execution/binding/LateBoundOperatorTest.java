package dev.segue.execution.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.execution.task.StepRuntime;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Scope;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LateBoundOperatorTest {
  private static final Batch ONE_ROW = new Batch(List.of(), 1);

  private final List<String> events = new ArrayList<>();
  private final LateBoundOperator wrapper =
      new LateBoundOperator(
          ReferenceRewriter.rewrite(
              Node.Entries.EMPTY.with("limit", Node.scalar("$k")),
              Properties.class,
              Optional.empty(),
              Scope.of(Map.of()).with(Map.of("k", Primitive.INT))),
          properties -> new Recorder(NodeReader.read(properties, Properties.class).limit()));

  private record Properties(int limit) {}

  @Test
  void bindsAtTheFirstState() throws IOException {
    assertThat(events).isEmpty();

    wrapper.register(variables(5, 0));
    wrapper.process(0, ONE_ROW, new StepRuntime(null, null, rows -> events.add("out")));

    assertThat(events).containsExactly("built 5", "state of batch 0", "rows for 5", "out");
  }

  @Test
  void reusesTheOperatorWhileItsOwnVariablesStay() throws IOException {
    wrapper.register(variables(5, 0));
    wrapper.register(variables(5, 1));

    assertThat(events).containsExactly("built 5", "state of batch 0", "state of batch 1");
  }

  @Test
  void bindsAgainWhenAValueChanges() throws IOException {
    wrapper.register(variables(5, 0));
    wrapper.register(variables(6, 0));

    assertThat(events)
        .containsExactly("built 5", "state of batch 0", "closed 5", "built 6", "state of batch 0");
  }

  @Test
  void failsWhenUnbound() {
    assertThatThrownBy(() -> wrapper.process(0, ONE_ROW, null))
        .hasMessage("rows arrived before the variables [k] were bound");
  }

  @Test
  void failsOnAnUnknownName() {
    assertThatThrownBy(
            () -> wrapper.register(new Variables(Map.of("other", new Literal(Primitive.INT, 1)))))
        .hasMessageContainingAll("no variable `k`", "other");
  }

  private static Variables variables(int k, long batchId) {
    return new Variables(
        Map.of(
            "k",
            new Literal(Primitive.INT, k),
            Variables.BATCH_ID,
            new Literal(Primitive.BIGINT, batchId)));
  }

  private final class Recorder extends Operator {
    private final int limit;

    Recorder(int limit) {
      this.limit = limit;
      events.add("built " + limit);
    }

    @Override
    protected void processState(Variables variables) {
      events.add("state of batch " + state().plain().get(Variables.BATCH_ID));
    }

    @Override
    public void process(int input, Batch rows, OperatorContext out) throws IOException {
      events.add("rows for " + limit);
      out.emit(rows);
    }

    @Override
    public void close() {
      events.add("closed " + limit);
    }
  }
}
