package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AvroFunctionsTest {
  private static final Table SAMPLE = Table.sample();
  private static final String SCHEMA =
      """
      {"type": "record", "name": "r", "fields": [
        {"name": "s", "type": ["null", "string"]},
        {"name": "l", "type": ["long", "null"]},
        {"name": "f", "type": ["null", "float"]},
        {"name": "b", "type": ["null", "boolean"]},
        {"name": "m", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": 2}]},
        {"name": "w", "type": ["null", {"type": "fixed", "name": "w", "size": 13, "logicalType": "decimal", "precision": 30, "scale": 6}]},
        {"name": "ts", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}]},
        {"name": "dt", "type": ["null", {"type": "int", "logicalType": "date"}]},
        {"name": "tags", "type": ["null", {"type": "array", "items": ["null", "string"]}]},
        {"name": "attrs", "type": ["null", {"type": "map", "values": ["null", "int"]}]}]}""";

  @Test
  void valuesSurviveARoundTripWhateverTheOrderOfTheirFields() {
    assertThat(
            SAMPLE.evaluate(
                "from_avro(to_avro(struct(attrs, tags, dt, ts, w, m, b, f, l, s), '%s'), '%1$s')"
                    .formatted(SCHEMA)))
        .isEqualTo(SAMPLE.evaluate("struct(s, l, f, b, m, w, ts, dt, tags, attrs)"));
  }

  @Test
  void withoutASchemaEachFieldIsAUnionWithNullSecond() {
    assertThat(SAMPLE.evaluate("hex(to_avro(who))"))
        .containsExactly(
            "00064C696E0068", "000002", "00064D61780000", "null", "00084E6F6F7200C201");
    assertThat(SAMPLE.evaluate("hex(to_avro(struct(who as a, struct(-1.5) as b)))").get(1))
        .isEqualTo("000000020000F1");
  }

  @Test
  void aUnionOfSeveralTypesIsAStructOfMembers() {
    assertThat(
            SAMPLE.evaluate(
                "hex(to_avro(from_avro(x'020261', '%s'), '%1$s'))"
                    .formatted("[\"int\", \"string\"]")))
        .containsOnly("020261");
  }

  @Test
  void badBytesFailUnlessTheModeIsPermissive() {
    String bytes = "if(b, to_avro(struct(s, l), '%s'), x'ff')".formatted(SCHEMA);
    assertThatThrownBy(() -> SAMPLE.evaluate("from_avro(%s, '%s')".formatted(bytes, SCHEMA)))
        .hasMessageContaining("do not follow the Avro schema");
    assertThat(
            SAMPLE.evaluate(
                "from_avro(%s, '%s', map('mode', 'PERMISSIVE')).l".formatted(bytes, SCHEMA)))
        .containsExactly("40000000000", "null", "0", "null", "null");
  }

  @Test
  void whatASchemaCannotHoldIsNamed() {
    assertThatThrownBy(() -> SAMPLE.compile("to_avro(struct(i as s), '" + SCHEMA + "')"))
        .hasMessageContaining("the field `s` is int");
    assertThatThrownBy(() -> SAMPLE.compile("to_avro(struct(i), '" + SCHEMA + "')"))
        .hasMessageContaining("the schema lacks the field `i`");
    assertThatThrownBy(() -> SAMPLE.evaluate("to_avro(l, '\"int\"')"))
        .hasMessageContaining("overflows Avro's int");
    assertThatThrownBy(
            () -> SAMPLE.evaluate("to_avro(nums, '{\"type\": \"array\", \"items\": \"int\"}')"))
        .hasMessageContaining("an element of the value is null");
  }
}
