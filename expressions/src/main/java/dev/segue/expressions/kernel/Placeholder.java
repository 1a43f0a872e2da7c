package dev.segue.expressions.kernel;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;

/** A variable whose type is known, but not yet its value. */
public final class Placeholder extends KernelNode {
  private final String name;

  public Placeholder(DataType type, String name) {
    super(type, List.of());
    this.name = name;
  }

  @Override
  public Vector evaluate(Batch batch) {
    throw new SegueException("the variable `$" + name + "` has no value yet");
  }
}
