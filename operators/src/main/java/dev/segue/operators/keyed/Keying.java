package dev.segue.operators.keyed;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.StatePlan;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The properties that the step of a keyed operator has besides the operator's own. */
public record Keying(
    @Property("The expressions whose values are the key.") List<Expression> groupBy,
    @Property("How a key's rows come.") @Nullable Order order,
    @Property("How long after its last row a key is forgotten.") @Nullable Duration expireAfter,
    @Property(StatePlan.NAME_MEANING) @Nullable String name,
    @Property(value = "The operator's own properties.", shape = Property.Shape.REST)
        Node.Entries own) {

  /** What these properties mean, for the reference. */
  public static final String MEANING =
      "A keyed one also takes `groupBy`, `order`, `expireAfter` and `name`.";

  /** The order of a key's rows. */
  public enum Order {
    EVENT_TIME,
    ARRIVAL
  }

  public Keying {
    if (groupBy.isEmpty()) {
      throw new SegueException(
          "`groupBy` is empty. To give all rows one key, group by a constant.");
    } else if (expireAfter != null && expireAfter.isZero()) {
      throw new SegueException(
          "`expireAfter` must be longer than zero. Leave it out to keep keys until they are cleared.");
    }
  }

  /** Reads them from among an operator's properties. */
  public static Keying read(Node.Entries properties) {
    // A variable has no value at planning, and a param has.
    for (String key : List.of("groupBy", "order", "name")) {
      if (properties.get(key) instanceof Node.Attached attached
          && attached.value() instanceof Expression.Literal literal
          && literal.value() == null) {
        throw new SegueException(
                "a variable cannot set `"
                    + key
                    + "`, since the state depends on it. Use a constant or a param.")
            .at(attached.location());
      }
    }
    if (properties.get("groupBy") == null) {
      throw new SegueException("a keyed operator needs `groupBy`, such as `groupBy: [device]`");
    }
    return NodeReader.read(properties, Keying.class);
  }
}
