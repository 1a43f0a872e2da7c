package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.segue.formats.Compression;
import dev.segue.formats.text.Outcome;
import dev.segue.formats.text.RandomInput;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.NullVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonDecoderTest {
  private static final JsonFormat FORMAT = new JsonFormat(TimeFormats.DEFAULT, null);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      int | " 12" | 12
      int | 1.20e1 | 12
      bigint | -9223372036854775808 | -9223372036854775808
      double | -Infinity | '-Infinity'
      double | "NaN" | 'NaN'
      decimal(4,2) | 12.345 | 12.35
      boolean | "TRUE" | true
      string | {"a": [1, true]} | '{\\'a\\': [1, true]}'
      string | 1.50 | '1.50'
      string | "\\ud83d\\ude00 \\ud83d \\/" | '😀 � /'
      timestamp | 1741064767 | '2025-03-04T05:06:07Z'
      timestamp | 1741064767.25 | '2025-03-04T05:06:07.250Z'
      timestamp | "1741064767001" | '2025-03-04T05:06:07.001Z'
      timestamp | 1741064767000001 | '2025-03-04T05:06:07.000001Z'
      timestamp | 1741064767000001999 | '2025-03-04T05:06:07.000001Z'
      timestamp | 1741064767.5 | '2025-03-04T05:06:07.500Z'
      map<int,int> | {"1": null} | {'1':null}
      struct<a: int, b: int> | {"B": 1, "a": 2, "a": 3, "A": 4} | {'a':3,'b':1}
      """)
  void convertsAValue(String type, String json, String expected) throws IOException {
    assertThat(Outcome.read(FORMAT, "v " + type, "{\"v\":" + json + "}").rows)
        .containsExactly("{'v':" + expected + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      int | 1.5 | `1.5` does not fit int
      int | 3000000000 | `3000000000` does not fit int
      int | true | `true` does not fit int
      decimal(4,2) | 1e999999999 | does not fit decimal(4,2)
      timestamp | "03/04/2025" | `timestampFormat`
      timestamp | "10:30" | `timestampFormat`
      date | "45306" | `dateFormat`
      date | 2024 | `dateFormat`
      array<int> | {} | does not fit array<int>
      struct<a: array<int>> | {"a": [1, "x"]} | column `v.a`: `x`
      """)
  void explainsAMisfit(String type, String json, String message) throws IOException {
    assertThat(Outcome.read(FORMAT, "v " + type, "{\"v\":" + json + "}").problems)
        .singleElement()
        .asString()
        .contains("column `v", message);
  }

  @Test
  void readsKeysInAnyOrderWhateverCameBefore() throws IOException {
    List<String> names =
        List.of("a", "ab", "a:b", "measurement_one_1", "measurement_one_2", "z".repeat(30));
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    List<String> expected = new ArrayList<>();
    List<String> order = new ArrayList<>(names);
    for (int record = 0; record < 3000; record++) {
      // Runs of one order take turns with runs of many.
      if (record / 100 % 2 == 1) {
        Collections.shuffle(order, random);
      }
      String space = record % 7 == 0 ? " " : "";
      int base = record;
      text.append(
          order.stream()
              .map(name -> "\"" + name + "\":" + space + (base + names.indexOf(name)))
              .collect(Collectors.joining("," + space, "{", "}\n")));
      expected.add(
          names.stream()
              .map(name -> "'" + name + "':" + (base + names.indexOf(name)))
              .collect(Collectors.joining(",", "{", "}")));
    }
    String schema =
        names.stream().map(name -> "`" + name + "` int").collect(Collectors.joining(","));

    assertThat(Outcome.read(FORMAT, schema, text.toString()).rows).isEqualTo(expected);
  }

  @Test
  void takesNoOpeningBraceForAComma() throws IOException {
    String good = "{\"a\":1,\"b\":2}\n{\"b\":2,\"a\":1}\n".repeat(50);

    Outcome outcome = Outcome.read(FORMAT, "a int, b int", good + "{\"a\":1{\"b\":2}\n" + good);

    assertThat(outcome.rows).hasSize(200);
    assertThat(outcome.problems).singleElement().asString().contains("line 101");
  }

  @Test
  void copiesAStringAsItWouldScanIt() {
    byte[][] pieces =
        Stream.of(
                "a",
                "1234567",
                "x".repeat(70),
                "\\n",
                "\\\"",
                "\\\\",
                "\\u00e9",
                "\\q",
                "\t",
                "\"",
                "\u00c3\u00a9",
                "\u00c3",
                "\u00a9")
            .map(piece -> piece.getBytes(ISO_8859_1))
            .toArray(byte[][]::new);
    Random random = new Random(3);
    BytesBuilder copies = new BytesBuilder(Primitive.STRING, 1);
    JsonScanner in = new JsonScanner();
    int copied = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      ByteWriter text = new ByteWriter(0);
      text.writeByte('"');
      random.ints(random.nextInt(6), 0, pieces.length).forEach(piece -> text.write(pieces[piece]));
      text.writeByte('"');
      // The record may end before its string does.
      int end = Math.max(1, text.size() - random.nextInt(8) / 6);
      text.write("\"".repeat(random.nextInt(16)).getBytes(UTF_8));
      in.reset(text.toByteArray(), 0, end);
      if (in.appendString(copies)) {
        int position = in.position;
        in.position = 0;
        in.scanString();
        assertThat(position).isEqualTo(in.position);
        assertThat(copies.build().value(0)).isEqualTo(in.textAsString());
        copied++;
      } else {
        assertThat(in.position).isZero();
        assertThat(copies.size()).isZero();
      }
    }
    assertThat(copied).isGreaterThan(2000);
  }

  @Test
  void readsTimestampsWhoseLengthsChange() throws IOException {
    String time = "2025-03-04T05:06:07";
    String text =
        Stream.of(".250Z", ".125Z", "Z\",\"\":\"", "+0100", ".25xZ", "Z")
            .map(ending -> "{\"v\":\"" + time + ending + "\"}\n")
            .collect(Collectors.joining());
    Outcome outcome = Outcome.read(FORMAT, "v timestamp", text);
    assertThat(outcome.rows)
        .containsExactly(
            "{'v':'" + time + ".250Z'}",
            "{'v':'" + time + ".125Z'}",
            "{'v':'" + time + "Z'}",
            "{'v':'2025-03-04T04:06:07Z'}",
            "{'v':'" + time + "Z'}");
    assertThat(outcome.problems).anyMatch(problem -> problem.contains("line 5"));
  }

  @Test
  void keepsNothingOfABadRecord() {
    JsonDecoder decoder =
        new JsonDecoder(
            Projection.all(TypeParser.parseSchema("tags array<string>, n int")),
            TimeFormats.DEFAULT);
    assertThat(decode(decoder, "{'tags':['a',null],'n':'x'}")).contains("`n`");
    assertThat(decode(decoder, "{'tags':['b']} {}")).contains("the end of the record");
    assertThat(decode(decoder, "{'tags':['c','d']}")).isNull();
    Batch batch = decoder.flush();
    assertThat(batch.size()).isOne();
    assertThat(batch.row(0)).containsExactly(List.of("c", "d"), null);
  }

  @Test
  void skipsUnusedFieldsAndNamesUnknownOnesOnce() {
    JsonDecoder decoder =
        new JsonDecoder(
            new Projection(TypeParser.parseSchema("a int, who struct<b: int>"), Set.of(1), false),
            TimeFormats.DEFAULT);
    assertThat(decode(decoder, "{'a':'not read','x':[{}],'who':{'b':1,'y':2},'X':0}")).isNull();
    assertThat(decoder.takeUnknownFields()).containsExactly("x", "who.y");
    assertThat(decode(decoder, "{'x':1,'a':2}")).isNull();
    assertThat(decoder.takeUnknownFields()).isEmpty();
    assertThat(decoder.flush().column(0)).isInstanceOf(NullVector.class);
  }

  @Test
  void aRecordWithFieldsButNoneOfTheColumnsIsBad() {
    JsonDecoder decoder =
        new JsonDecoder(
            new Projection(TypeParser.parseSchema("a int, b int"), Set.of(0), false),
            TimeFormats.DEFAULT);
    assertThat(decode(decoder, "{'schema':{},'payload':{'a':1}}"))
        .contains("`schema, payload`", "`a, b`", "envelope");
    assertThat(decode(decoder, "{}")).isNull();
    assertThat(decode(decoder, "{'x':1,'a':null}")).isNull();
    assertThat(decode(decoder, "{'x':1,'B':2}")).isNull();
    assertThat(decoder.flush().size()).isEqualTo(3);
  }

  @Test
  void findsFieldsInAnyOrderAndSpacing() {
    List<String> names =
        List.of(
            "a",
            "ab",
            "a_name_of_middle",
            "a_long_name_1_with_the_same_ends",
            "a_long_name_2_with_the_same_ends");
    JsonDecoder decoder =
        new JsonDecoder(
            Projection.all(TypeParser.parseSchema(String.join(" int, ", names) + " int")),
            TimeFormats.DEFAULT);
    Random random = new Random(9);
    List<String> order = new ArrayList<>(names);
    for (int i = 0; i < 2000; i++) {
      if (random.nextInt(20) == 0) {
        Collections.shuffle(order, random);
      }
      String space = List.of("", "", "", " ", "\n").get(random.nextInt(5));
      assertThat(
              decode(
                  decoder,
                  order.stream()
                      .map(name -> "'" + name + "':" + space + names.indexOf(name))
                      .collect(Collectors.joining("," + space, "{", "}"))))
          .isNull();
      assertThat(decoder.flush().row(0)).containsExactly(0, 1, 2, 3, 4);
    }
  }

  @Test
  void decodesAnArrayAmongSpaces() {
    JsonDecoder decoder =
        new JsonDecoder(
            Projection.all(TypeParser.parseSchema("value array<int>")), TimeFormats.DEFAULT);
    assertThat(decode(decoder, " {'value': [1, 2] } ")).isNull();
    assertThat(decoder.flush().row(0)).containsExactly(List.of(1, 2));
  }

  @Test
  void readsBackEveryTypeAsWrittenAndAsJacksonRespellsIt() throws IOException {
    Batch batch = new RandomInput(4).batch(JsonFuzzer.SCHEMA, 2000);
    byte[] written = Outcome.write(new JsonFileEncoder(Compression.NONE), JsonFuzzer.SCHEMA, batch);
    for (byte[] content : List.of(written, respell(written))) {
      Outcome outcome = Outcome.read(FORMAT, JsonFuzzer.SCHEMA, content);
      assertThat(outcome.problems).isEmpty();
      for (int row = 0; row < batch.size(); row++) {
        assertThat(outcome.values.get(row).toArray()).isEqualTo(batch.row(row).toArray());
      }
    }
  }

  @Test
  void survivesDamage() throws IOException {
    RandomInput random = new RandomInput(5);
    for (int i = 0; i < 1500; i++) {
      JsonFuzzer.fuzzerTestOneInput(
          random.damage(
              Outcome.write(
                  new JsonFileEncoder(Compression.NONE),
                  JsonFuzzer.SCHEMA,
                  random.batch(JsonFuzzer.SCHEMA, 1 + i % 2))));
    }
  }

  /** Pretty-printed, with everything beyond ASCII escaped. */
  private static byte[] respell(byte[] json) throws IOException {
    JsonFactory jackson = JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonParser parser = jackson.createParser(json);
        JsonGenerator generator = jackson.createGenerator(out).useDefaultPrettyPrinter()) {
      while (parser.nextToken() != null) {
        if (parser.currentToken().isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      }
    }
    return out.toByteArray();
  }

  private static @Nullable String decode(JsonDecoder decoder, String json) {
    byte[] padded = ("x" + json.replace('\'', '"') + "}").getBytes(UTF_8);
    return decoder.decode(padded, 1, padded.length - 2);
  }
}
