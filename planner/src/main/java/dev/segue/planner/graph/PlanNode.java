package dev.segue.planner.graph;

import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StreamType;
import java.util.List;
import java.util.Optional;

/**
 * An operation over the rows of some other nodes. Several nodes may share an input, so nodes are
 * compared by identity: a comparison by value would visit each shared one many times.
 */
public final class PlanNode {
  private final NodeId id;
  private final Operation operation;
  private final List<PlanNode> inputs;
  private final StreamType output;

  public PlanNode(NodeId id, Operation operation, List<PlanNode> inputs, StreamType output) {
    this.id = id;
    this.operation = operation;
    this.inputs = List.copyOf(inputs);
    this.output = output;
  }

  public NodeId id() {
    return id;
  }

  public Operation operation() {
    return operation;
  }

  /** The operation, which must be of some kind. */
  public <T extends Operation> T operation(Class<T> kind) {
    return kind.cast(operation);
  }

  public List<PlanNode> inputs() {
    return inputs;
  }

  /** The first input. */
  public PlanNode input() {
    return inputs.get(0);
  }

  public StreamType output() {
    return output;
  }

  /** The step that it applies, which it must. */
  public Step step() {
    return operation(Operation.Apply.class).step();
  }

  public boolean keepsState() {
    return operation instanceof Operation.Apply apply && apply.step().state() != null;
  }

  /** What it does to its rows, if it applies a step that has such an effect. */
  public <T extends RowEffect> Optional<T> effect(Class<T> kind) {
    return operation instanceof Operation.Apply apply && kind.isInstance(apply.step().effect())
        ? Optional.of(kind.cast(apply.step().effect()))
        : Optional.empty();
  }

  public PlanNode withInputs(List<PlanNode> replaced) {
    return replaced.equals(inputs) ? this : new PlanNode(id, operation, replaced, output);
  }

  public PlanNode withOperation(Operation replaced) {
    return new PlanNode(id, replaced, inputs, output);
  }

  /** How a column follows from the rows of one input. Columns are counted with the hidden ones. */
  public Lineage.Derivation derivation(int input, int column) {
    if (operation instanceof Reshape reshape) {
      return reshape.derivation(column);
    }
    if (!(operation instanceof Operation.Apply apply)) {
      return new Lineage.Copy(input, column);
    }
    int hidden = column - output.schema().size();
    Lineage.Derivation derivation =
        hidden < 0
            ? apply.lineage().derivations().get(column)
            : new Lineage.Copy(0, input().output().schema().size() + hidden);
    int from = derivation instanceof Lineage.Copy copy ? copy.input() : 0;
    return from == input ? derivation : new Lineage.Generated();
  }
}
