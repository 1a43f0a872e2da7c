package dev.segue.expressions.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.kernel.KernelCall;
import dev.segue.spi.text.Intervals;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.math.BigDecimal;
import java.time.ZoneOffset;

/** Casts from strings. Blanks around a value are ignored. */
final class TextCasts {
  private TextCasts() {}

  static Vector parse(KernelCall rows) {
    BytesVector source = rows.bytes(0);
    BytesVector text = (BytesVector) rows.eachSlice(source, row -> trimmed(source, row));
    byte[] data = text.data();
    DataType type = rows.type();
    String problem = Casts.problem(rows, "it is not a valid");
    if (type.isFloating()) {
      return rows.eachDouble(
          row -> {
            int start = text.start(row);
            int length = text.length(row);
            double value =
                type == Primitive.FLOAT
                    ? Numbers.parseFloat(data, start, length)
                    : Numbers.parseDouble(data, start, length);
            return Double.isNaN(value) && !Numbers.isDouble(data, start, length)
                ? (double) rows.fail(row, problem)
                : value;
          });
    } else if (type instanceof DecimalType decimal && !decimal.isCompact()) {
      return rows.eachDecimal(
          problem,
          row -> {
            BigDecimal value =
                Numbers.parseDecimal(data, text.start(row), text.length(row), decimal);
            return value == null ? BigDecimal.valueOf(rows.fail(row, problem)) : value;
          });
    } else if (type.isIntegral()) {
      return rows.eachLong(
          row -> {
            long value = Numbers.parseLong(data, text.start(row), text.length(row));
            boolean valid =
                value != Numbers.INVALID || Numbers.isLong(data, text.start(row), text.length(row));
            return valid && Values.fits(type, value) ? value : rows.fail(row, problem);
          });
    }
    return rows.eachLong(
        row -> {
          long value = parseOther(type, data, text.start(row), text.length(row));
          return value == Numbers.INVALID ? rows.fail(row, problem) : value;
        });
  }

  private static long parseOther(DataType type, byte[] data, int start, int length) {
    if (type instanceof DecimalType decimal) {
      return Numbers.parseCompactDecimal(data, start, length, decimal);
    } else if (type instanceof IntervalType interval) {
      return Intervals.parse(interval, new String(data, start, length, UTF_8));
    } else if (type == Primitive.TIMESTAMP_NTZ) {
      return Timestamps.parseLocal(data, start, length);
    } else if (type == Primitive.TIMESTAMP) {
      return Timestamps.parse(data, start, length, ZoneOffset.UTC);
    }
    return type == Primitive.DATE
        ? Timestamps.parseDate(data, start, length)
        : Numbers.parseBoolean(data, start, length);
  }

  private static long trimmed(BytesVector text, int row) {
    int start = text.start(row);
    int end = start + text.length(row);
    while (start < end && isBlank(text.data()[start])) {
      start++;
    }
    while (end > start && isBlank(text.data()[end - 1])) {
      end--;
    }
    return KernelCall.slice(start, end);
  }

  private static boolean isBlank(byte value) {
    return (value >= 0 && value <= ' ') || value == Byte.MAX_VALUE;
  }
}
