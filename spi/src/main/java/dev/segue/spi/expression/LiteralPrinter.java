package dev.segue.spi.expression;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as the SQL that gives them, with their type. */
final class LiteralPrinter {

  private LiteralPrinter() {}

  static String print(DataType type, @Nullable Object value) {
    if (value == null) {
      return type == Primitive.VOID ? "null" : cast("null", type);
    } else if (type instanceof DecimalType decimal) {
      return decimal(decimal, (BigDecimal) value);
    } else if (type instanceof IntervalType interval) {
      return interval(interval, Values.unbox(type, value));
    } else if (type instanceof Primitive primitive) {
      return primitive(primitive, value);
    }
    List<String> items = new ArrayList<>();
    String function = addItems(type, value, items);
    String call = function + "(" + String.join(", ", items) + ")";
    return items.isEmpty() ? cast(call, type) : call;
  }

  /** Adds the arguments that build a nested value, and gives their function. */
  private static String addItems(DataType type, Object value, List<String> items) {
    if (type instanceof ArrayType array) {
      ((List<?>) value).forEach(element -> items.add(print(array.element(), element)));
      return "array";
    } else if (type instanceof MapType map) {
      ((Map<?, ?>) value)
          .forEach(
              (key, entry) -> items.add(print(map.key(), key) + ", " + print(map.value(), entry)));
      return "map";
    }
    StructType struct = (StructType) type;
    for (int i = 0; i < struct.size(); i++) {
      items.add(
          quote(struct.name(i))
              + ", "
              + print(struct.type(i), ((StructValue) value).values().get(i)));
    }
    return "named_struct";
  }

  private static String primitive(Primitive type, Object value) {
    return switch (type) {
      case TINYINT -> value + "Y";
      case SMALLINT -> value + "S";
      case BIGINT ->
          Values.fits(Primitive.INT, ((Number) value).longValue()) ? value + "L" : value.toString();
      case FLOAT, DOUBLE ->
          Double.isFinite(((Number) value).doubleValue())
              ? value + (type == Primitive.FLOAT ? "F" : "D")
              : cast("'" + value + "'", type);
      case STRING -> quote((String) value);
      case BINARY -> "x'" + HexFormat.of().formatHex((byte[]) value) + "'";
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> type + " '" + value + "'";

      case VOID, BOOLEAN, INT -> value.toString();
    };
  }

  private static String decimal(DecimalType type, BigDecimal value) {
    String digits = value.toPlainString() + (value.scale() <= 0 ? "BD" : "");
    boolean natural =
        value.scale() == type.scale()
            && Math.max(value.precision(), value.scale()) == type.precision();
    return natural ? digits : cast(digits, type);
  }

  /** The first and last fields are written even if they are zero, since they decide the type. */
  private static String interval(IntervalType type, long stored) {
    StringBuilder text = new StringBuilder("interval");
    long rest = stored;
    for (IntervalType.Unit unit : type.units()) {
      long part = unit == type.end() ? rest : rest - rest % unit.length();
      rest -= part;
      if (part != 0 || unit == type.start() || unit == type.end()) {
        String amount =
            BigDecimal.valueOf(part).divide(BigDecimal.valueOf(unit.length())).toPlainString();
        text.append(' ')
            .append(amount)
            .append(' ')
            .append(unit)
            .append(amount.equals("1") ? "" : "s");
      }
    }
    return text.toString();
  }

  private static String quote(String text) {
    return "'"
        + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }

  private static String cast(String text, DataType type) {
    return "cast(" + text + " as " + type + ")";
  }
}
