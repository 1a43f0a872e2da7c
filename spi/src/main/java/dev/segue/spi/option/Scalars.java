package dev.segue.spi.option;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads single values: from text, from YAML's scalars, and from variables. */
public final class Scalars {
  private static final Set<Class<?>> WHOLE =
      Set.of(int.class, Integer.class, long.class, Long.class);
  private static final Set<Class<?>> FRACTIONAL =
      Set.of(double.class, Double.class, float.class, Float.class, BigDecimal.class);
  private static final Set<Class<?>> SPELLED =
      Set.of(
          String.class,
          boolean.class,
          Boolean.class,
          Duration.class,
          Instant.class,
          LocalDate.class,
          ZoneId.class,
          ColumnName.class,
          StructType.class,
          DataType.class,
          Expression.class,
          Literal.class);

  private Scalars() {}

  /** Whether a class is read from one value. */
  public static boolean handles(Class<?> target) {
    return WHOLE.contains(target)
        || FRACTIONAL.contains(target)
        || SPELLED.contains(target)
        || target.isEnum();
  }

  /**
   * Whether some value of a variable of this type could fit a property. Text never fits a number.
   */
  public static boolean accepts(Class<?> target, DataType type) {
    if (type == Primitive.VOID
        || target == Literal.class
        || target == Object.class
        || target == Node.class) {
      return true;
    } else if (WHOLE.contains(target) || FRACTIONAL.contains(target)) {
      return type.isNumeric();
    } else if (target == boolean.class || target == Boolean.class) {
      return type == Primitive.BOOLEAN;
    } else if (target == Duration.class) {
      return IntervalType.isDayTime(type) || type == Primitive.STRING;
    } else if (target == Instant.class || target == LocalDate.class) {
      return type.isTimestamp() || type == Primitive.DATE || type == Primitive.STRING;
    }
    return target == String.class ? !type.isNested() : type == Primitive.STRING;
  }

  /** What a class's values are called in a message. */
  public static String describe(Class<?> target) {
    if (WHOLE.contains(target)) {
      return "a whole number";
    } else if (FRACTIONAL.contains(target)) {
      return "a number";
    } else if (target == boolean.class || target == Boolean.class) {
      return "true or false";
    } else if (target == Duration.class) {
      return "a duration, such as 10s or 5 minutes";
    } else if (target == Instant.class || target == LocalDate.class) {
      return "a time, such as 2025-01-31T10:00:00Z";
    } else if (target == ZoneId.class) {
      return "a time zone, such as Europe/Berlin";
    } else if (target == Expression.class) {
      return "an expression";
    }
    return handles(target) ? "text" : "a list or a map";
  }

  /** An enum constant as a job file spells it: {@code atLeastOnce}. */
  public static String spell(Enum<?> constant) {
    StringBuilder text = new StringBuilder();
    for (String word : constant.name().toLowerCase(Locale.ROOT).split("_")) {
      text.append(
          text.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1));
    }
    return text.toString();
  }

  /** A scalar as a constant of its YAML type. */
  public static Literal literal(Node.Scalar scalar) {
    Object value = scalar.value();
    if (value instanceof Long whole) {
      return whole == whole.intValue()
          ? new Literal(Primitive.INT, whole.intValue())
          : new Literal(Primitive.BIGINT, whole);
    } else if (value instanceof BigDecimal fraction) {
      return new Literal(Primitive.DOUBLE, fraction.doubleValue());
    } else if (value instanceof Boolean) {
      return new Literal(Primitive.BOOLEAN, value);
    }
    return new Literal(value == null ? Primitive.VOID : Primitive.STRING, value);
  }

  static Object read(Node node, Class<?> target) {
    Object attached = node instanceof Node.Attached object ? object.value() : null;
    if (attached != null && target.isInstance(attached)) {
      return attached;
    } else if (attached instanceof Literal literal
        && literal.value() != null
        && accepts(target, literal.type())) {
      return target.isInstance(literal.value())
          ? literal.value()
          : parse(literal.value().toString(), target);
    } else if (node instanceof Node.Scalar scalar && target == Literal.class) {
      return literal(scalar);
    } else if (node instanceof Node.Scalar scalar
        && (scalar.value() != null || (target == Expression.class && !scalar.text().isEmpty()))) {
      return parse(scalar.text(), target);
    }
    String found =
        node instanceof Node.Items
            ? "a list"
            : node instanceof Node.Entries
                ? "keys with values"
                : attached instanceof Literal literal && literal.value() != null
                    ? "a value of type " + literal.type()
                    : "nothing";
    SegueException error =
        new SegueException("expected " + describe(target) + ", but found " + found);
    throw node instanceof Node.Entries
        ? error.withNote("If the text holds `: ` or starts with `{`, put it in quotes.")
        : error;
  }

  private static Object parse(String text, Class<?> target) {
    if (target == String.class) {
      return text;
    } else if (target == ColumnName.class) {
      return new ColumnName(text);
    } else if (target == Expression.class) {
      return ExpressionParser.parse(text);
    } else if (target == StructType.class) {
      return text.isEmpty() ? StructType.EMPTY : TypeParser.parseSchema(text);
    } else if (target == DataType.class) {
      return TypeParser.parseType(text);
    } else if (target.isEnum()) {
      return constant(text, target);
    }
    try {
      return parseMeasure(text.strip(), target);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new SegueException("expected " + describe(target) + ", but found `" + text + "`", e);
    }
  }

  private static Object parseMeasure(String text, Class<?> target) {
    if (target == Duration.class) {
      return Durations.parse(text);
    } else if (target == ZoneId.class) {
      return ZoneId.of(text, ZoneId.SHORT_IDS);
    } else if (target == Instant.class || target == LocalDate.class) {
      long micros = Timestamps.parse(text);
      if (micros == Timestamps.INVALID) {
        throw new IllegalArgumentException(text);
      }
      return target == Instant.class
          ? Values.instant(micros)
          : LocalDate.ofInstant(Values.instant(micros), ZoneOffset.UTC);
    } else if (target == boolean.class || target == Boolean.class) {
      if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
        throw new IllegalArgumentException(text);
      }
      return Boolean.valueOf(text);
    }
    return number(new BigDecimal(text), target);
  }

  private static Object number(BigDecimal number, Class<?> target) {
    if (target == int.class || target == Integer.class) {
      return number.intValueExact();
    } else if (target == long.class || target == Long.class) {
      return number.longValueExact();
    } else if (target == double.class || target == Double.class) {
      return number.doubleValue();
    } else if (target == BigDecimal.class) {
      return number;
    }
    return number.floatValue();
  }

  private static Object constant(String text, Class<?> target) {
    List<String> known = new ArrayList<>();
    for (Object constant : target.getEnumConstants()) {
      String spelled = spell((Enum<?>) constant);
      if (spelled.equalsIgnoreCase(text.replace("_", ""))) {
        return constant;
      }
      known.add(spelled);
    }
    throw Names.unknown("choice", text, known);
  }
}
