package dev.segue.expressions.function.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.json.ExactJsonReader;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExactJsonTest {
  private static final DataType TYPE =
      TypeParser.parseSchema(
          "s string, i int, d double, m decimal(5,2), b boolean, t timestamp, day date, f float,"
              + " a array<bigint>, o struct<i tinyint, s string>, p map<string, int>");
  private static final List<String> NAMES =
      List.of("s", "i", "d", "m", "b", "t", "day", "f", "a", "o", "p", "S", "other");
  private static final List<String> VALUES =
      List.of(
          "\"x\"",
          "\"\"",
          "\"é\\n\\u00e9\"",
          "'x'",
          "\"1\"",
          "\"2025-01-02\"",
          "\"2025-01-02T03:04:05.678Z\"",
          "0",
          "-0",
          "-0.0",
          "7",
          "-300",
          "1.5",
          "1.255",
          "999.99",
          "1000",
          "01",
          "1.",
          "1e3",
          "-2E-400",
          "0.12345678901234567890",
          "12345678901234567890",
          "NaN",
          "-Infinity",
          "true",
          "false",
          "truer",
          "null",
          "[]",
          "[1, null]",
          "[1.5]",
          "[1,]",
          "{}",
          "{\"i\": 1, \"s\": \"y\"}",
          "{\"i\": 200}",
          "{\"i\": 1, \"i\": 2}",
          "");

  @Test
  void whatTheExactReaderTakesItReadsAsTheFullOneDoes() {
    Random random = new Random(1);
    VectorBuilder quick = VectorBuilder.of(TYPE, 1);
    ExactJsonReader exact = new ExactJsonReader(quick, TimeFormats.DEFAULT);
    VectorBuilder full = VectorBuilder.of(TYPE, 1);
    int taken = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      String json =
          Stream.generate(() -> "\"" + pick(NAMES, random) + "\": " + pick(VALUES, random))
              .limit(1 + random.nextInt(3))
              .collect(Collectors.joining(", ", "{", "}"));
      BytesVector text = (BytesVector) Vectors.of(Primitive.STRING, List.of(json));
      if (exact.append(text, 0)) {
        assertThat(new JsonValues(null, null).append(text, 0, full)).as(json).isNull();
        assertThat(quick.build().value(0)).as(json).isEqualTo(full.build().value(0));
        taken++;
      }
    }
    assertThat(taken).isGreaterThan(1000);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
