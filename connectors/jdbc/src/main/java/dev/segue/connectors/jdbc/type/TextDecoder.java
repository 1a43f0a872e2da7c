package dev.segue.connectors.jdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;

/** Reads values as PostgreSQL prints them, with times in UTC. */
public final class TextDecoder {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private TextDecoder() {}

  public static void append(byte[] bytes, int start, int length, VectorBuilder into)
      throws UnfitValueException {
    if (into.type() == Primitive.STRING) {
      ((BytesBuilder) into).append(bytes, start, length);
    } else if (into instanceof ArrayBuilder array) {
      appendArray(bytes, start, start + length, array);
    } else {
      appendScalar(new String(bytes, start, length, UTF_8), into);
    }
  }

  private static void appendScalar(String text, VectorBuilder into) throws UnfitValueException {
    DataType type = into.type();
    if (type instanceof DecimalType) {
      boolean isFinite = Character.isDigit(text.charAt(text.length() - 1));
      Numerics.append(isFinite ? new BigDecimal(text) : (Number) Double.valueOf(text), into);
    } else if (into instanceof DoubleBuilder doubles) {
      doubles.append(type == Primitive.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text));
    } else if (into instanceof BytesBuilder binary) {
      binary.append(HexFormat.of().parseHex(text, 2, text.length()));
    } else {
      ((LongBuilder) into)
          .append(
              switch ((Primitive) type) {
                case BOOLEAN -> text.equals("t") ? 1 : 0;
                case DATE ->
                    text.endsWith("infinity")
                        ? (text.startsWith("-") ? Integer.MIN_VALUE : Integer.MAX_VALUE)
                        : days(text);
                case TIMESTAMP, TIMESTAMP_NTZ ->
                    text.endsWith("infinity")
                        ? (text.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE)
                        : micros(text);
                default -> Long.parseLong(text);
              });
    }
  }

  /** The date that starts a text such as {@code 0044-03-15 12:00:00+00 BC}. */
  private static long days(String text) {
    int dash = text.indexOf('-');
    int year = Integer.parseInt(text, 0, dash, 10);
    return LocalDate.of(
            text.endsWith("BC") ? 1 - year : year,
            Integer.parseInt(text, dash + 1, dash + 3, 10),
            Integer.parseInt(text, dash + 4, dash + 6, 10))
        .toEpochDay();
  }

  private static long micros(String text) throws UnfitValueException {
    int start = text.indexOf(' ') + 1;
    int end = start;
    while (end < text.length() && text.charAt(end) != '+' && text.charAt(end) != ' ') {
      end++;
    }
    long ofDay = LocalTime.parse(text.substring(start, end)).toNanoOfDay() / 1000;
    try {
      return Math.addExact(Math.multiplyExact(days(text), MICROS_PER_DAY), ofDay);
    } catch (ArithmeticException e) {
      throw new UnfitValueException(text, Primitive.TIMESTAMP);
    }
  }

  /**
   * Reads <code>{1,"a \"b\"",NULL}</code>. An array with more dimensions, or other bounds, does not
   * fit.
   */
  private static void appendArray(byte[] bytes, int start, int end, ArrayBuilder into)
      throws UnfitValueException {
    if (end - start < 2 || bytes[start] != '{' || bytes[start + 1] == '{') {
      throw new UnfitValueException(new String(bytes, start, end - start, UTF_8), into.type());
    }
    byte[] element = new byte[end - start];
    int next = start + 1;
    while (next < end - 1) {
      boolean isQuoted = bytes[next] == '"';
      next += isQuoted ? 1 : 0;
      int length = 0;
      while (isQuoted ? bytes[next] != '"' : bytes[next] != ',' && bytes[next] != '}') {
        next += bytes[next] == '\\' ? 1 : 0;
        element[length++] = bytes[next++];
      }
      next += isQuoted ? 2 : 1;
      if (!isQuoted && length == 4 && new String(element, 0, length, UTF_8).equals("NULL")) {
        into.elements().appendNull();
      } else {
        append(element, 0, length, into.elements());
      }
    }
    into.endRow();
  }
}
