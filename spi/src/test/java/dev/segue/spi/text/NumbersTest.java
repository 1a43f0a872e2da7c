package dev.segue.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NumbersTest {
  private final Random random = new Random(3);

  @Test
  void readsLongsToTheirBounds() {
    assertThat(Numbers.parseLong(" +42 ")).isEqualTo(42);
    assertThat(Numbers.parseLong("9223372036854775807")).isEqualTo(Long.MAX_VALUE);
    assertThat(isLong("-9223372036854775808")).isTrue();
    assertThat(
            List.of(
                "",
                "-",
                "1.0",
                "1 2",
                "9223372036854775808",
                "-9223372036854775809",
                "99999999999999999999"))
        .noneMatch(NumbersTest::isLong)
        .allMatch(text -> Numbers.parseLong(text) == Numbers.INVALID);
  }

  @Test
  void readsTheWordsForDoublesAndBooleans() {
    assertThat(Numbers.parseDouble(" -INF ")).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(List.of("nan", "1.", ".5", "1e400")).allMatch(NumbersTest::isDouble);
    assertThat(List.of("", ".", "1e", "1,5", "1.2.3", "e5")).noneMatch(NumbersTest::isDouble);
    assertThat(Stream.of("YES", "f", " 1", "on").map(Numbers::parseBoolean))
        .containsExactly(1L, 0L, 1L, Numbers.INVALID);
  }

  @Test
  void roundsDoublesAndFloatsExactly() {
    for (int i = 0; i < 100_000; i++) {
      String text =
          switch (i % 4) {
            case 0 -> Double.toString(Double.longBitsToDouble(random.nextLong()));
            case 1 -> randomNumber() + "e" + random.nextInt(-340, 320);
            case 2 -> Long.toString((1L << random.nextInt(53, 63)) + random.nextInt(5000));
            default -> randomNumber();
          };
      byte[] bytes = text.getBytes(UTF_8);
      assertThat(Double.valueOf(Numbers.parseDouble(text)))
          .as(text)
          .isEqualTo(Double.valueOf(text));
      assertThat(Float.valueOf(Numbers.parseFloat(bytes, 0, bytes.length)))
          .as(text)
          .isEqualTo(Float.valueOf(text));
    }
  }

  @Test
  void printsDoublesAsJavaDoes() {
    for (int i = 0; i < 50_000; i++) {
      double value =
          i % 2 == 0
              ? random.nextInt() / Math.pow(10, random.nextInt(14))
              : Double.longBitsToDouble(random.nextLong());
      assertThat(Numbers.formatDouble(value)).isEqualTo(Double.toString(value));
    }
  }

  @Test
  void roundsDecimalsAsBigDecimalDoes() {
    for (int i = 0; i < 30_000; i++) {
      int precision = random.nextInt(1, 39);
      DecimalType type = new DecimalType(precision, random.nextInt(precision + 1));
      String text = randomNumber() + (i % 3 == 0 ? "E" + random.nextInt(-20, 20) : "");
      BigDecimal rounded = new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
      boolean fits = rounded.precision() <= precision;
      assertThat(Numbers.parseDecimal(text, type)).as(text).isEqualTo(fits ? rounded : null);
      if (type.isCompact()) {
        assertThat(Numbers.parseCompactDecimal(text.getBytes(UTF_8), 0, text.length(), type))
            .as(text)
            .isEqualTo(fits ? rounded.unscaledValue().longValue() : Numbers.INVALID);
      }
    }
  }

  @Test
  void hugeExponentsAndLongDigitsAreSettledWithoutArithmetic() {
    DecimalType type = new DecimalType(10, 2);
    assertThat(Numbers.parseDecimal("1e99999999999", type)).isNull();
    assertThat(Numbers.parseDecimal("1e-999999999", type)).isEqualTo(new BigDecimal("0.00"));
    assertThat(Numbers.parseDecimal("0." + "6".repeat(5_000_000), type))
        .isEqualTo(new BigDecimal("0.67"));
  }

  private String randomNumber() {
    StringBuilder digits = new StringBuilder();
    random.ints(random.nextInt(1, 23), 0, 10).forEach(digits::append);
    if (random.nextInt(4) > 0) {
      digits.insert(random.nextInt(digits.length() + 1), '.');
    }
    return (random.nextBoolean() ? "-" : "") + digits;
  }

  private static boolean isLong(String text) {
    return Numbers.isLong(text.getBytes(UTF_8), 0, text.length());
  }

  private static boolean isDouble(String text) {
    return Numbers.isDouble(text.getBytes(UTF_8), 0, text.length());
  }
}
