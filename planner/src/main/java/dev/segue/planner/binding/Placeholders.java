package dev.segue.planner.binding;

import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** Values that stand in for a variable, so that properties still deserialise at planning. */
final class Placeholders {
  private static final String TEXT = "placeholder";

  private Placeholders() {}

  /** A value that a required property of this class is likely to accept. */
  static Literal of(Class<?> target, DataType variable) {
    if (target == Literal.class || target == Object.class || target == Node.class) {
      return new Literal(variable, null);
    } else if (target == List.class) {
      boolean ofText = variable instanceof ArrayType array && array.element() == Primitive.STRING;
      return new Literal(variable, ofText ? List.of(TEXT) : List.of());
    } else if (target == boolean.class || target == Boolean.class) {
      return new Literal(Primitive.BOOLEAN, false);
    } else if (target == Duration.class) {
      return new Literal(IntervalType.DAY_TO_SECOND, Duration.ofSeconds(1));
    } else if (target == Instant.class || target == LocalDate.class) {
      return new Literal(Primitive.TIMESTAMP, Instant.EPOCH);
    } else if (target == ZoneId.class) {
      return new Literal(Primitive.STRING, "UTC");
    } else if (target.isEnum()) {
      return new Literal(Primitive.STRING, Scalars.spell((Enum<?>) target.getEnumConstants()[0]));
    }
    return target == String.class
        ? new Literal(Primitive.STRING, TEXT)
        : new Literal(Primitive.INT, 1);
  }
}
