package dev.segue.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.text.TextColumn;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Appends the values of Debezium's events to columns. A value is a Boolean, Long, BigDecimal,
 * Float, Double, String, byte[], List or Map.
 */
final class ConnectValues {
  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
  private static final DateTimeFormatter TIME_OF_DAY = DateTimeFormatter.ISO_LOCAL_TIME;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int MOST_PLACES = 16_383;

  /**
   * As milliseconds these are 1973 and 2128. As microseconds they are within the first two months
   * of 1970.
   */
  private static final long LEAST_MILLIS = 100_000_000_000L;

  private static final long MOST_MILLIS = 5_000_000_000_000L;

  /** As microseconds this is after the year 9999. */
  private static final long LEAST_NANOS = 260_000_000_000_000_000L;

  private final TimeParser times;
  private final TypeOrigin origin;

  ConnectValues(TimeFormats formats, TypeOrigin origin) {
    this.origin = origin;
    times = new TimeParser(formats);
  }

  /** A struct's field, in any letter case. */
  static @Nullable String nameIn(Map<?, ?> struct, String name) {
    if (struct.containsKey(name)) {
      return name;
    }
    for (Object key : struct.keySet()) {
      if (name.equalsIgnoreCase((String) key)) {
        return (String) key;
      }
    }
    return null;
  }

  /** Appends a value, or throws if it does not fit. */
  void append(@Nullable Object value, ConnectType type, VectorBuilder into, String column) {
    if (value == null || into.type() == Primitive.VOID) {
      into.appendNull();
    } else if (value instanceof List<?> items && into instanceof ArrayBuilder array) {
      items.forEach(item -> append(item, type.part(ConnectType.ITEMS), array.elements(), column));
      array.endRow();
    } else if (value instanceof Map<?, ?> entries && into instanceof MapBuilder map) {
      entries.forEach(
          (key, entry) -> {
            append(key, ConnectType.UNKNOWN, map.keys(), column);
            append(entry, type.part(ConnectType.VALUES), map.values(), column);
          });
      map.endRow();
    } else if (value instanceof Map<?, ?> fields && into instanceof StructBuilder struct) {
      List<String> names = ((StructType) struct.type()).names();
      for (int field = 0; field < names.size(); field++) {
        String name = requireNonNullElse(nameIn(fields, names.get(field)), names.get(field));
        append(fields.get(name), type.part(name), struct.field(field), column + "." + name);
      }
      struct.endRow();
    } else if (value instanceof byte[] bytes && into.type() == Primitive.BINARY) {
      ((BytesBuilder) into).append(bytes);
    } else if (!(value instanceof Long number && appendCount(number, type, into))) {
      appendText(textOf(value, type, into.type()), into, column);
    }
  }

  /** Appends a whole number if its column stores just that, in some unit. */
  private boolean appendCount(long number, ConnectType type, VectorBuilder into) {
    DataType wanted = into.type();
    boolean isBare = type.plain() == null;
    if ((wanted.isIntegral() && Values.fits(wanted, number))
        || (wanted == Primitive.DATE
            && (isBare || type.count() == ConnectType.Count.DAYS)
            && number == (int) number)) {
      ((LongBuilder) into).append(number);
    } else if (wanted.isTimestamp()
        && (type.count() == ConnectType.Count.OTHER
            || type.count() == ConnectType.Count.EPOCH_TIME)) {
      long micros =
          type.count() == ConnectType.Count.OTHER ? bareMicros(number) : type.micros(number);
      if (micros == Timestamps.INVALID) {
        return false;
      }
      ((LongBuilder) into).append(micros);
    } else if (IntervalType.isDayTime(wanted)) {
      ((LongBuilder) into)
          .append(type.count() == ConnectType.Count.OTHER ? number : type.micros(number));
    } else {
      return false;
    }
    return true;
  }

  /**
   * Debezium counts microseconds, but another unit for a column of less or more precision, which
   * only a schema or {@code timestampUnit} names.
   */
  private long bareMicros(long count) {
    if (times.formats().timestampUnit() != null) {
      return times.epoch(count);
    }
    return count >= LEAST_MILLIS && count < MOST_MILLIS
        ? count * 1000
        : count >= LEAST_NANOS ? count / 1000 : count;
  }

  private static String textOf(Object value, ConnectType type, DataType wanted) {
    if (value instanceof Long number) {
      return switch (type.count()) {
        case DAYS ->
            Math.abs(number) > Integer.MAX_VALUE
                ? number.toString()
                : Timestamps.formatDate(number);
        case EPOCH_TIME -> Timestamps.format(type.micros(number));
        case TIME_OF_DAY -> timeOfDay(type.micros(number));
        case DURATION, OTHER -> number.toString();
      };
    } else if (value instanceof Map<?, ?> parts
        && parts.size() == 2
        && parts.get("scale") instanceof Long scale
        && Math.abs(scale) <= MOST_PLACES
        && isBytes(parts.get("value"))) {
      return decimal(requireNonNull(parts.get("value")), scale.intValue());
    } else if (type.name().equals(ConnectType.DECIMAL) && isBytes(value)) {
      return decimal(value, type.scale());
    } else if (wanted instanceof DecimalType decimal
        && type.plain() != Primitive.STRING
        && isBytes(value)) {
      return decimal(value, decimal.scale());
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof Map || value instanceof List
        ? NodeJson.compact(NodeWriter.write(value))
        : value.toString();
  }

  private static String timeOfDay(long micros) {
    return micros == MICROS_PER_DAY
        ? "24:00:00"
        : micros < 0 || micros > MICROS_PER_DAY
            ? String.valueOf(micros)
            : TIME_OF_DAY.format(LocalTime.ofNanoOfDay(micros * 1000));
  }

  private static boolean isBytes(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? bytes.length > 0
        : value instanceof String text && text.length() % 4 == 0 && BASE64.matcher(text).matches();
  }

  private static String decimal(Object digits, int scale) {
    return new BigDecimal(
            new BigInteger(
                digits instanceof String text ? Base64.getDecoder().decode(text) : (byte[]) digits),
            scale)
        .toPlainString();
  }

  private void appendText(String text, VectorBuilder into, String column) {
    byte[] bytes = text.getBytes(UTF_8);
    TextColumn parser = new TextColumn(column, into, times, origin);
    if (!parser.append(bytes, 0, bytes.length)) {
      throw new SegueException(
          parser.misfit(bytes, 0, bytes.length)
              + (into.type().isNumeric() && isBytes(text)
                  ? " A decimal in Base64 needs a `decimal` column with the table's scale."
                  : ""));
    }
  }
}
