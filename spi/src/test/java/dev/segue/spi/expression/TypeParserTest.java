package dev.segue.spi.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.error.SegueException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeParserTest {
  @Test
  void readsAliasesAndIgnoresConstraints() {
    assertThat(
            TypeParser.parseSchema(
                    "id LONG not null comment 'key', `a b`: varchar(9), m numeric, who struct<n: integer>")
                .toDdl())
        .isEqualTo("id bigint, `a b` string, m decimal(10,0), who struct<n:int>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void",
        "timestamp_ntz",
        "interval year",
        "array<interval hour to second>",
        "struct<>",
        "map<string,array<struct<`a``b`:decimal(38,2)>>>"
      })
  void readsWhatTypesPrint(String text) {
    assertThat(TypeParser.parseType(text)).hasToString(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "id strng; Did you mean `string`?",
        "id int, ID int; `ID` is a duplicate",
        "id; expected a type",
        "m decimal(39,0); 1 to 38 digits",
        "m decimal(10; YAML cuts"
      })
  void refusesBadSchemas(String text, String message) {
    assertThatThrownBy(() -> TypeParser.parseSchema(text))
        .isInstanceOf(SegueException.class)
        .hasMessageContaining(message);
  }

  @Test
  void nestingIsLimited() {
    assertThatThrownBy(() -> TypeParser.parseType("array<".repeat(100_000)))
        .hasMessageContaining("nesting limit of 200");
  }
}
