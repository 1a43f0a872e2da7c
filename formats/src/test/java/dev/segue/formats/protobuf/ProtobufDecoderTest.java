package dev.segue.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Timestamp;
import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes are spelled out by the rules of Protobuf's encoding. */
class ProtobufDecoderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      int32 x = 1;                         | 08ffffffffffffffffff01 | int           | -1
      sint64 x = 1;                        | 0803                   | bigint        | -2
      fixed32 x = 1;                       | 0dffffffff             | bigint        | 4294967295
      uint64 x = 1;                        | 08ffffffffffffffffff01 | decimal(20,0) | 18446744073709551615
      float x = 1;                         | 0d0000c03f             | float         | 1.5
      bytes x = 1;                         | 0a026162               | binary        | 'YWI='
      int32 x = 1;                         | ""                     | int           | 0
      optional int32 x = 1;                | ""                     | int           | null
      optional int32 x = 1;                | 0800                   | int           | 0
      oneof o { int32 x = 1; }             | ""                     | int           | null
      enum E { A = 0; B = 1; } E x = 1;    | 0801                   | string        | 'B'
      repeated int32 x = 1;                | 0a020102               | array<int>    | [1,2]
      map<int32, bool> x = 1;              | 0a0408071001           | map<int,boolean> | {'7':true}
      message E { option map_entry = true; int32 key = 1; bool value = 2; } repeated E x = 1; | 0a0408071001 | map<int,boolean> | {'7':true}
      message N { int32 n = 1; } N x = 1;  | 0a00                   | struct<n:int> | {'n':0}
      google.protobuf.Timestamp x = 1;     | 0a05080110e807         | timestamp     | '1970-01-01T00:00:01.000001Z'
      google.protobuf.Int32Value x = 1;    | 0a00                   | int           | 0
      google.type.Date x = 1;              | 0a0708e90f1001181f     | date          | '2025-01-31'
      confluent.type.Decimal x = 1;        | 0a070a01ff10011802     | string        | '-0.01'
      """)
  void eachTypeIsReadAndWrittenBack(String field, String hex, String type, String value) {
    ProtobufSchema schema = message(field);
    StructType columns = schema.columns().schema();
    Batch rows = decode(schema, columns, hex);
    ByteWriter written = new ByteWriter(16);
    new ProtobufEncoder(columns, schema).write(rows, 0, written);

    assertThat(columns.type(0)).hasToString(type);
    assertThat(text(rows)).isEqualTo(value);
    assertThat(HexFormat.of().formatHex(written.toByteArray())).isEqualTo(hex);
  }

  @Test
  void readsUnnamedSymbolsJsonValuesAndDeclaredDefaults() {
    assertThat(valueOf(message("enum E { A = 0; } E x = 1;"), "0807")).isEqualTo("'7'");
    assertThat(valueOf(message("google.protobuf.Struct x = 1;"), "0a090a070a016b12022001"))
        .isEqualTo("'{\\'k\\':true}'");
    assertThat(
            valueOf(
                ProtobufSchema.ofSource(
                    "message M { optional int32 x = 1 [default = 5]; }", Map.of(), List.of(0)),
                ""))
        .isEqualTo("5");
  }

  @Test
  void readsWhatGeneratedCodeWroteByTheSourceOfProtobufsOwnDescriptors() throws IOException {
    String source;
    try (InputStream text = getClass().getResourceAsStream("/google/protobuf/descriptor.proto")) {
      source = new String(text.readAllBytes(), UTF_8);
    }
    ProtobufSchema schema =
        ProtobufSchema.ofSource(source, Map.of(), List.of(0)).sibling("FieldDescriptorProto");
    byte[] field = Timestamp.getDescriptor().findFieldByName("nanos").toProto().toByteArray();

    Batch rows = decode(schema, schema.columns().schema(), HexFormat.of().formatHex(field));

    assertThat(rows.row(0)).startsWith("nanos", 2, "LABEL_OPTIONAL", "TYPE_INT32", null);
  }

  @Test
  void aFieldThatNoColumnCanHoldIsNamedWithItsReason() {
    SourceColumns columns = message("int32 n = 1; M next = 2; other.Thing thing = 3;").columns();

    assertThat(columns.schema().toDdl()).isEqualTo("n int");
    assertThat(columns.unsupported().get("next")).contains("recursive");
    assertThat(columns.unsupported().get("thing")).contains("`other.Thing`, is missing");
    assertThatThrownBy(() -> message("int32 n;"))
        .hasMessageContaining("the Protobuf schema is not valid");
  }

  @Test
  void aFieldThatUnfoldsTooFarNamesTheLimit() {
    String doubling =
        IntStream.range(0, 20)
            .mapToObj(n -> "message N%d { N%d a = 1; N%<d b = 2; }".formatted(n, n + 1))
            .collect(Collectors.joining());
    SourceColumns columns =
        message("int32 n = 1; N0 tree = 2; message N20 { int32 a = 1; }" + doubling).columns();

    assertThat(columns.unsupported().get("tree")).contains("limit of 100000 fields");
  }

  @Test
  void aBadValueLeavesNoTraceAndUnknownFieldsAreNamed() {
    ProtobufSchema schema = message("string a = 1; int64 x = 2; int32 other = 3;");
    ProtobufDecoder decoder =
        new ProtobufDecoder(
            Projection.all(TypeParser.parseSchema("a string, x tinyint")), List.of());

    assertThat(decoder.decode(schema, HexFormat.of().parseHex("0a0161108001"), 0, 6))
        .isEqualTo("column `x`: `128` does not fit tinyint");
    assertThat(decoder.decode(schema, HexFormat.of().parseHex("0a01ff"), 0, 3)).contains("UTF-8");
    assertThat(decoder.decode(schema, HexFormat.of().parseHex("10024801"), 0, 4)).isNull();
    assertThat(decoder.takeUnknownFields()).containsExactly("other", "#9");
    Batch rows = decoder.flush();
    assertThat(rows.size()).isOne();
    assertThat(rows.row(0)).containsExactly("", (byte) 2);
  }

  @Test
  void refusesToWriteWhatAMessageCannotHold() {
    StructType columns = TypeParser.parseSchema("a int, b int");
    Batch rows = Batch.of(columns, List.of(List.of(-1, 2)));

    assertThatThrownBy(() -> new ProtobufEncoder(columns, message("int32 a = 1;")))
        .hasMessageContaining("lacks the field `b`");
    assertThatThrownBy(
            () ->
                new ProtobufEncoder(columns, message("uint32 a = 1; int32 b = 2;"))
                    .write(rows, 0, new ByteWriter(8)))
        .hasMessageContaining("`-1` does not fit");
    assertThatThrownBy(
            () ->
                new ProtobufEncoder(columns, message("oneof o { int32 a = 1; int32 b = 2; }"))
                    .write(rows, 0, new ByteWriter(8)))
        .hasMessageContaining("oneof `o`");
    assertThatThrownBy(() -> DerivedProto.of(TypeParser.parseSchema("a array<array<int>>"), null))
        .hasMessageContainingAll("`a`", "to_json");
  }

  private static ProtobufSchema message(String fields) {
    String imports =
        Stream.of(
                "google/protobuf/timestamp",
                "google/protobuf/wrappers",
                "google/protobuf/struct",
                "google/type/date",
                "confluent/type/decimal",
                "confluent/meta")
            .map(name -> "import '" + name + ".proto';")
            .collect(Collectors.joining());
    return ProtobufSchema.unpack(
        ProtobufSchema.ofSource(
                "syntax = 'proto3';" + imports + "message M {" + fields + "}", Map.of(), List.of(0))
            .pack());
  }

  private static Batch decode(ProtobufSchema schema, StructType columns, String hex) {
    ProtobufDecoder decoder = new ProtobufDecoder(Projection.all(columns), List.of());
    assertThat(decoder.decode(schema, HexFormat.of().parseHex(hex), 0, hex.length() / 2)).isNull();
    return decoder.flush();
  }

  private static String valueOf(ProtobufSchema schema, String hex) {
    return text(decode(schema, schema.columns().schema(), hex));
  }

  private static String text(Batch rows) {
    return Conversions.describe(rows.row(0).get(0)).replace('"', '\'');
  }
}
