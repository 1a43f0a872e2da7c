package dev.segue.spi.step;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;

/**
 * A property that gives a step its second input: {@code {stream: NAME}}, {@code {table: NAME}}, or
 * a static table written in place. The planner resolves it, and the step finds its columns in
 * {@link StepContext#inputs}.
 */
public record OtherInput(
    @Property(value = "A stream or a static table.", shape = Property.Shape.WHOLE) Node written) {
  /** The key that such a property has. */
  public static final String KEY = "with";
}
