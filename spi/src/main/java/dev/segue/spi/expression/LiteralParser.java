package dev.segue.spi.expression;

import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads constants: numbers, text, and the forms that start with a type's name. */
final class LiteralParser {
  private static final int LONGEST_NUMBER = 1000;

  private final Tokens tokens;

  LiteralParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** The constant that comes next, if one does. */
  @Nullable Expression literal() {
    Token first = tokens.peek();
    if (first.kind() == Token.Kind.STRING) {
      return new Literal(Primitive.STRING, text());
    } else if (first.kind() == Token.Kind.NUMBER
        || (first.is("-") && tokens.peek(1).kind() == Token.Kind.NUMBER)) {
      return number();
    } else if (tokens.accept("null")) {
      return new Literal(Primitive.VOID, null);
    } else if (first.is("true") || first.is("false")) {
      return new Literal(Primitive.BOOLEAN, tokens.next().is("true"));
    } else if (first.is("interval") && IntervalParser.startsAt(tokens, 1)) {
      tokens.next();
      return new IntervalParser(tokens).interval();
    } else if (tokens.peek(1).kind() == Token.Kind.STRING
        && (first.is("date")
            || first.is("timestamp")
            || first.is("timestamp_ltz")
            || first.is("timestamp_ntz")
            || first.is("x"))) {
      return typed(tokens.next(), text());
    }
    return null;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    while (tokens.peek().kind() == Token.Kind.STRING) {
      text.append(tokens.next().text());
    }
    return text.toString();
  }

  private Literal typed(Token type, String text) {
    if (type.is("x")) {
      try {
        return new Literal(
            Primitive.BINARY, HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text));
      } catch (IllegalArgumentException e) {
        throw tokens.error(type, "`" + text + "` is not hexadecimal");
      }
    }
    DataType kind = TypeParser.parseType(type.text());
    long stored =
        kind == Primitive.DATE
            ? Timestamps.parseDate(text)
            : kind == Primitive.TIMESTAMP ? Timestamps.parse(text) : Timestamps.parseLocal(text);
    if (stored == Timestamps.INVALID) {
      throw tokens.error(type, "`" + text + "` is not a " + kind);
    }
    return new Literal(kind, Values.box(kind, stored));
  }

  private Literal number() {
    String sign = tokens.accept("-") ? "-" : "";
    Token token = tokens.next();
    String text = sign + token.lowerCase();
    int end = text.length();
    while (Character.isLetter(text.charAt(end - 1))) {
      end--;
    }
    if (end > LONGEST_NUMBER) {
      throw tokens.error(
          token, "this number passes the limit of " + LONGEST_NUMBER + " characters");
    }
    try {
      return number(text.substring(0, end), text.substring(end));
    } catch (NumberFormatException | ArithmeticException e) {
      throw tokens.error(token, "the number " + sign + token.text() + " does not fit its type");
    }
  }

  private static Literal number(String digits, String suffix) {
    return switch (suffix) {
      case "y" -> new Literal(Primitive.TINYINT, Byte.parseByte(digits));
      case "s" -> new Literal(Primitive.SMALLINT, Short.parseShort(digits));
      case "l" -> new Literal(Primitive.BIGINT, Long.parseLong(digits));
      case "f" -> finite(Primitive.FLOAT, Float.parseFloat(digits));
      case "d" -> finite(Primitive.DOUBLE, Double.parseDouble(digits));
      case "bd" -> decimal(new BigDecimal(digits));
      default -> plainNumber(digits);
    };
  }

  private static Literal plainNumber(String digits) {
    if (digits.contains("e")) {
      return finite(Primitive.DOUBLE, Double.parseDouble(digits));
    }
    BigDecimal value = new BigDecimal(digits);
    int bits = digits.contains(".") ? Long.SIZE : value.toBigInteger().bitLength();
    if (bits < Integer.SIZE) {
      return new Literal(Primitive.INT, value.intValue());
    }
    return bits < Long.SIZE ? new Literal(Primitive.BIGINT, value.longValue()) : decimal(value);
  }

  private static Literal finite(Primitive type, Number value) {
    if (Double.isInfinite(value.doubleValue())) {
      throw new ArithmeticException();
    }
    return new Literal(type, value);
  }

  private static Literal decimal(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    long precision = Math.max(0, (long) value.precision() - value.scale()) + scale;
    if (precision > DecimalType.MAX_PRECISION) {
      throw new ArithmeticException();
    }
    return new Literal(
        new DecimalType((int) precision, scale), value.setScale(scale, RoundingMode.UNNECESSARY));
  }
}
