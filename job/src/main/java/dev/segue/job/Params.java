package dev.segue.job;

import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.PlainScalars;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The params of one run.
 *
 * @param values what <code>$name</code> stands for
 * @param texts what <code>${name}</code> inserts: each value as it was written
 */
public record Params(Map<String, Literal> values, Map<String, String> texts) {
  /**
   * Lays the given text over the declared defaults. Every given name must be declared, and every
   * null default must be replaced.
   *
   * @param declared each default as a scalar, or as an attached {@link Literal}
   */
  public static Params resolve(Node.Entries declared, Map<String, String> given) {
    for (String name : given.keySet()) {
      if (declared.get(name) == null) {
        throw Names.unknown("param", name, declared.entries().keySet())
            .within("--param")
            .withNote("A job declares its params, with their defaults, under `params`.");
      }
    }
    Map<String, Literal> values = new LinkedHashMap<>();
    Map<String, String> texts = new LinkedHashMap<>();
    for (Map.Entry<String, Node> entry : declared.entries().entrySet()) {
      String name = entry.getKey();
      Node node = entry.getValue();
      try {
        Literal orElse = defaultOf(name, node);
        String text = given.get(name);
        if (text == null && orElse.value() == null) {
          throw new SegueException(
              "the param `"
                  + name
                  + "` has no default. Give it with `--param "
                  + name
                  + "=VALUE`.");
        }
        values.put(name, text == null ? orElse : typed(name, orElse.type(), text));
        texts.put(name, text == null ? textOf(node, orElse) : text);
      } catch (SegueException e) {
        throw e.at(node.location());
      }
    }
    return new Params(Collections.unmodifiableMap(values), Collections.unmodifiableMap(texts));
  }

  /**
   * Reads given text as the type of a param's default. A whole-number type accepts a fraction, and
   * {@code VOID}, for no default, gives the text its YAML type.
   */
  private static Literal typed(String name, DataType type, String text) {
    if (type == Primitive.STRING || (type == Primitive.VOID && text.isEmpty())) {
      return new Literal(Primitive.STRING, text);
    } else if (type == Primitive.VOID) {
      return Scalars.literal(PlainScalars.read(text, Location.NOWHERE));
    }
    try {
      if (type == Primitive.TIMESTAMP_NTZ) {
        return local(text);
      }
      return type.isNumeric() ? number(type, text) : new Literal(type, read(text, classOf(type)));
    } catch (SegueException e) {
      throw e.within("--param `" + name + "`")
          .withNote("A param takes the type of its default, which is " + type + ".");
    }
  }

  private static Literal local(String text) {
    long micros = Timestamps.parseLocal(text);
    if (micros == Timestamps.INVALID) {
      throw new SegueException(
          "expected a time, such as 2025-01-31T10:00:00, but found `" + text + "`");
    }
    return new Literal(Primitive.TIMESTAMP_NTZ, Values.box(Primitive.TIMESTAMP_NTZ, micros));
  }

  private static Literal number(DataType type, String text) {
    BigDecimal number = read(text, BigDecimal.class);
    if (!Double.isFinite(number.doubleValue())) {
      throw new SegueException("`" + text + "` is too large");
    } else if (type.isIntegral()
        && number.scale() == 0
        && number.toBigInteger().bitLength() < Long.SIZE) {
      long whole = number.longValue();
      return type == Primitive.BIGINT
          ? new Literal(type, whole)
          : Scalars.literal(Node.scalar(whole));
    } else if (type instanceof DecimalType decimal) {
      BigDecimal exact = number.stripTrailingZeros();
      if (exact.scale() <= decimal.scale()
          && exact.precision() - exact.scale() <= decimal.precision() - decimal.scale()) {
        return new Literal(type, exact.setScale(decimal.scale(), RoundingMode.UNNECESSARY));
      }
      throw new SegueException("`" + text + "` does not fit");
    }
    return new Literal(Primitive.DOUBLE, number.doubleValue());
  }

  private static Class<?> classOf(DataType type) {
    if (type == Primitive.BOOLEAN) {
      return Boolean.class;
    } else if (type == Primitive.TIMESTAMP) {
      return Instant.class;
    } else if (type == Primitive.DATE) {
      return LocalDate.class;
    } else if (IntervalType.isDayTime(type)) {
      return Duration.class;
    }
    throw new SegueException("it cannot be given as text");
  }

  private static <T> T read(String text, Class<T> type) {
    return NodeReader.read(Node.scalar(text), type);
  }

  private static Literal defaultOf(String name, Node node) {
    if (Expression.Variable.requireName(name).equals("batchId")) {
      throw new SegueException("`batchId` is set by the engine. Give the param another name.");
    } else if (node instanceof Node.Scalar scalar) {
      return Scalars.literal(scalar);
    } else if (node instanceof Node.Attached attached
        && attached.value() instanceof Literal literal) {
      return literal;
    }
    throw new SegueException(
        "the default of the param `"
            + name
            + "` must be one value: text, a number, true, false or null.");
  }

  private static String textOf(Node node, Literal value) {
    return node instanceof Node.Scalar scalar ? scalar.text() : String.valueOf(value.value());
  }
}
