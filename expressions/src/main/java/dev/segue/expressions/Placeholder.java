package dev.segue.expressions;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.List;

/** A variable whose type is known, but not yet its value. */
final class Placeholder extends Node {
  private final String name;

  Placeholder(DataType type, String name) {
    super(type, List.of());
    this.name = name;
  }

  @Override
  public Vector evaluate(Batch batch) {
    throw new SegueException("the variable `$" + name + "` has no value yet");
  }
}
