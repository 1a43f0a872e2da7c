package dev.segue.formats.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's default marker for a value that the database's log leaves out, in each form that a
 * column's type gives it.
 */
final class UnavailableValue {
  private static final String TEXT = "__debezium_unavailable_value";
  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final Set<String> SPELLINGS =
      Set.of(
          TEXT,
          Base64.getEncoder().encodeToString(BYTES),
          HexFormat.of().formatHex(BYTES),
          UUID.nameUUIDFromBytes(BYTES).toString(),
          "{\"" + TEXT + "\":\"" + TEXT + "\"}");

  private UnavailableValue() {}

  /**
   * Whether a column of some type may hold the marker. Values of a fixed size are never left out.
   */
  static boolean fits(DataType type) {
    return Values.isBytes(type)
        || type instanceof ArrayType
        || type instanceof MapType
        || type instanceof StructType;
  }

  static boolean is(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.size() == 1
          ? is(items.get(0))
          : items.size() == BYTES.length
              && IntStream.range(0, BYTES.length)
                  .allMatch(index -> isByte(items.get(index), BYTES[index]));
    } else if (value instanceof Map<?, ?> entries) {
      return entries.size() == 1 && entries.containsKey(TEXT);
    }
    return value instanceof byte[] bytes
        ? Arrays.equals(bytes, BYTES)
        : value instanceof String text
            && text.length() <= 3 * BYTES.length
            && SPELLINGS.contains(text);
  }

  /** An array of numbers, dates or decimals has an element for each of the marker's bytes. */
  private static boolean isByte(@Nullable Object element, byte expected) {
    byte[] alone = {expected};
    return element instanceof Number number
        ? number.doubleValue() == expected
        : element instanceof byte[] bytes
            ? Arrays.equals(bytes, alone)
            : Base64.getEncoder().encodeToString(alone).equals(element);
  }
}
