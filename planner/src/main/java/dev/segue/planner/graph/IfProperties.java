package dev.segue.planner.graph;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;

/** The properties of {@code if}, which the coordinator runs itself. */
public record IfProperties(
    @Property("A condition on variables alone. Null is false.") Expression condition,
    @Property(value = "The steps to run if it holds.", orElse = "[]") Node then,
    @Property(value = "The steps to run if it does not.", key = "else", orElse = "[]")
        Node otherwise) {
  public static final String NAME = "if";
  public static final String MEANING =
      "Chooses between two lists of steps that give the same columns.";
}
