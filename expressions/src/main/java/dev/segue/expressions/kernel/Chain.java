package dev.segue.expressions.kernel;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps that each use the result of the one before, run in a loop so that the stack stays shallow.
 */
public final class Chain extends KernelNode {
  /** Stands for the previous step's result. */
  public static final class Link extends KernelNode {
    private @Nullable Vector value;

    public Link(DataType type) {
      super(type, List.of());
    }

    @Override
    public Vector evaluate(Batch batch) {
      return requireNonNull(value);
    }
  }

  private final List<Link> links;

  /** Each step but the first reads the link before it. */
  public Chain(List<KernelNode> steps, List<Link> links) {
    super(steps.get(steps.size() - 1).type(), steps);
    this.links = links;
  }

  @Override
  public Vector evaluate(Batch batch) {
    Vector result = inputs().get(0).evaluate(batch);
    for (int i = 0; i < links.size(); i++) {
      links.get(i).value = result;
      result = inputs().get(i + 1).evaluate(batch);
      links.get(i).value = null;
    }
    return result;
  }
}
