package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded values and damage, for property tests. */
public final class RandomInput {
  public static final String FLAT_COLUMNS =
      "i int, l bigint, d double, f float, m decimal(10,2), w decimal(30,8), s string, b boolean, ts timestamp, day date, raw binary";

  private static final int[] CHARACTERS =
      "ab Z09,;|\t\n\r\"'\\/{}[]:=-\u0001é€語😀".codePoints().toArray();

  private final Random random;

  public RandomInput(long seed) {
    random = new Random(seed);
  }

  /** Rows whose first column is never null. */
  public Batch batch(StructType schema, int size) {
    return Batch.of(
        schema,
        Stream.generate(
                () -> {
                  List<@Nullable Object> row = struct(schema);
                  row.set(0, value(schema.type(0)));
                  return row;
                })
            .limit(size)
            .toList());
  }

  /** A copy with a few bytes replaced, and perhaps cut short. */
  public byte[] damage(byte[] original) {
    byte[] copy =
        Arrays.copyOf(
            original,
            random.nextInt(4) == 0 ? 1 + random.nextInt(original.length) : original.length);
    for (int left = random.nextInt(4); left > 0; left--) {
      copy[random.nextInt(copy.length)] =
          random.nextInt(8) == 0
              ? (byte) random.nextInt()
              : original[random.nextInt(original.length)];
    }
    return copy;
  }

  private List<@Nullable Object> struct(StructType type) {
    List<@Nullable Object> values = new ArrayList<>();
    type.fields().forEach(field -> values.add(valueOrNull(field.type())));
    return values;
  }

  private @Nullable Object valueOrNull(DataType type) {
    return random.nextInt(6) == 0 ? null : value(type);
  }

  private Object value(DataType type) {
    if (type instanceof StructType struct) {
      return struct(struct);
    } else if (type instanceof ArrayType array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (int left = random.nextInt(4); left > 0; left--) {
        elements.add(valueOrNull(array.element()));
      }
      return elements;
    } else if (type instanceof MapType map) {
      return Collections.singletonMap(value(map.key()), valueOrNull(map.value()));
    } else if (type instanceof DecimalType decimal) {
      return new BigDecimal(new BigInteger(3 * decimal.precision(), random), decimal.scale())
          .multiply(BigDecimal.valueOf(random.nextInt(-1, 2)));
    }
    return switch ((Primitive) type) {
      case INT -> random.nextInt();
      case BIGINT ->
          random.nextInt(20) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
      case DOUBLE ->
          random.nextBoolean()
              ? Double.longBitsToDouble(random.nextLong())
              : random.nextInt(100_000) / (double) random.nextInt(11);
      case FLOAT -> Float.intBitsToFloat(random.nextInt());
      case BOOLEAN -> random.nextBoolean();
      case TIMESTAMP -> Values.instant(random.nextLong() >> 8);
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-800_000, 4_000_000));
      case BINARY -> text().getBytes(UTF_8);
      default -> text();
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(24), 0, CHARACTERS.length)
        .forEach(index -> text.appendCodePoint(CHARACTERS[index]));
    return text.toString();
  }
}
