package dev.segue.spi.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CodecsTest {
  private static final StructType SCHEMA =
      TypeParser.parseSchema(
          "i int, d double, s string, m decimal(30,2), a array<string>, p map<string,int>, w struct<t: timestamp>");
  private static final Batch ROWS =
      Batch.of(
          SCHEMA,
          List.of(
              List.of(
                  -7,
                  -0.0,
                  "naïve 😀",
                  new BigDecimal("1234567890123456789012345.67"),
                  Arrays.asList("x", null),
                  Map.of("k", 1),
                  List.of(Instant.parse("1969-12-31T23:59:59.999999Z"))),
              Collections.nCopies(SCHEMA.size(), null),
              List.of(
                  1,
                  Double.NaN,
                  "",
                  new BigDecimal("-0.01"),
                  List.of(),
                  Map.of(),
                  Collections.singletonList(null))));

  @Test
  void aSelectionComesBackFromBytesWithItsOrigin() {
    Batch selected =
        ROWS.withOrigin(new Origin("a.json", "line", new long[] {4, 5, 6}, "history", 2))
            .select(new int[] {2, 0, 1, 0}, 4);

    Batch decoded = BatchCodec.decode(BatchCodec.encode(selected));

    assertThat(IntStream.range(0, 4).mapToObj(decoded::row))
        .containsExactly(ROWS.row(2), ROWS.row(0), ROWS.row(1), ROWS.row(0));
    assertThat(decoded.origin().describe(0)).isEqualTo("a.json, line 6");
    assertThat(decoded.origin().source()).isEqualTo("history");
  }

  @Test
  void aSmallDictionaryIsKeptWithOnlyTheEntriesInUse() {
    int[] rows = IntStream.range(0, 100).map(row -> row % 3 == 0 ? 1 : 2).toArray();

    byte[] bytes = BatchCodec.encode(ROWS.select(rows, rows.length));
    Batch decoded = BatchCodec.decode(bytes);

    assertThat(IntStream.range(0, rows.length).mapToObj(decoded::row))
        .containsExactlyElementsOf(Arrays.stream(rows).mapToObj(ROWS::row).toList());
    assertThat(((BytesVector) decoded.columns().get(2)).slices().count()).isEqualTo(2);
    assertThat(new String(bytes, UTF_8)).doesNotContain("naïve");
  }

  @Test
  void aKeyIsTheSameWhateverTheWidthOfItsNumbers() {
    assertThat(key("int", 42)).isEqualTo(key("bigint", 42L)).isEqualTo(key("decimal(25,0)", 42));
    assertThat(key("double", -0.0)).isEqualTo(key("float", 0.0f));
    assertThat(key("string", "")).isNotEqualTo(key("string", null));
  }

  @Test
  void keysThatAreEncodedByColumnAreThoseWrittenByRow() {
    Random random = new Random(1);
    EncodedKeys encoded = new EncodedKeys();
    for (int trial = 0; trial < 200; trial++) {
      int size = random.nextInt(20);
      List<Vector> choices =
          new ArrayList<>(ROWS.select(random.ints(size, 0, 3).toArray(), size).columns());
      choices.add(new NullVector(size));
      choices.add(
          new LongVector(
              Primitive.BIGINT,
              size,
              random.longs(size).map(bits -> bits >> bits).toArray(),
              null));
      choices.add(Vectors.constant(Primitive.STRING, "x".repeat(random.nextInt(300)), size));
      List<Vector> key =
          random.ints(random.nextInt(4), 0, choices.size()).mapToObj(choices::get).toList();

      encoded.encode(key, size, 0);

      BytesVector expected = ValueCodec.keysOf(key, size);
      BytesVector found = new BytesVector(Primitive.BINARY, size, encoded.slices(), null, null);
      for (int row = 0; row < size; row++) {
        byte[] bytes = expected.copyBytes(row);
        assertThat(found.copyBytes(row)).isEqualTo(bytes);
        assertThat(encoded.hash()[row]).isEqualTo(KeyHash.of(bytes, 0, bytes.length));
      }
    }
  }

  @Test
  void aHalfBuiltRowCanBeTakenBack() {
    StructBuilder builder = new StructBuilder(SCHEMA, 1);
    builder.appendValue(ROWS.row(0));

    assertThatThrownBy(
            () ->
                builder.appendValue(
                    Arrays.asList(null, 1.0, "lost", 1, List.of("y", 5), null, null)))
        .hasMessage("`a`: the Integer `5` does not fit string");
    builder.truncate(1);
    builder.appendValue(ROWS.row(2));

    assertThat(builder.buildBatch().row(1)).isEqualTo(ROWS.row(2));
  }

  private static byte[] key(String type, Object value) {
    ByteWriter out = new ByteWriter(8);
    ValueCodec.writeKey(Vectors.constant(TypeParser.parseType(type), value, 1), 0, out);
    return out.toByteArray();
  }
}
