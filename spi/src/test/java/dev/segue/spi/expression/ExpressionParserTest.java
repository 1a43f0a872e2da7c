package dev.segue.spi.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      (a+b)*c-(d-e); (a + b) * c - (d - e)
      NOT a==1 OR b<>2 AND c; not a = 1 or b != 2 and c
      a IS DISTINCT FROM b; not a <=> b
      a not between 1 and 2; not a between 1 and 2
      - -1 - -x; -(-1) - -x
      who.`first name`[0]::int n; cast(who.`first name`[0] as int) as n
      explode(m) AS (k,v); explode(m) as (k, v)
      a desc nulls first; a desc nulls first
      a nulls first; a asc
      (a|b)^~c&(d<<1+2)>>>3; (a | b) ^ ~c & d << 1 + 2 >>> 3
      a::array<array<int>> >>1; cast(a as array<array<int>>) >> 1
      aggregate(a, 0, (s,x)->s+x, (s)->s); aggregate(a, 0, (s, x) -> s + x, s -> s)
      extract(year from ts); extract('year', ts)
      timestampdiff(hour, a, b) + datediff(day, b); timestampdiff('hour', a, b) + datediff(day, b)
      position('a' in (b)); position('a', b)
      overlay(a placing b from 1 for 2); overlay(a, b, 1, 2)
      a not like any ('x', 'y'); not like_all(a, 'x', 'y')
      listagg(a) within group (order by b, c desc); listagg(a) within group (order by b asc, c desc)
      Sum(DISTINCT $k) FILTER (WHERE `and`); sum(distinct $k) filter (where `and`)
      'it''s' /* joined */ ' so'; 'it\\'s so'
      interval '1 hour 30 minutes'; interval 1 hour 30 minutes
      interval 1440 minutes; interval 1440 minutes
      interval '-0 0:10:0.25' day to second; interval 0 days -10 minutes -0.25 seconds
      interval 1.5 years; interval 1 year 6 months
      interval - 1; `interval` - 1
      date + date '2025-1-2'; date + date '2025-01-02'
      """)
  void printsCanonically(String written, String canonical) {
    Expression parsed = ExpressionParser.parse(written);
    assertThat(ExpressionPrinter.print(parsed)).isEqualTo(canonical);
    assertThat(ExpressionParser.parse(canonical)).isEqualTo(parsed);
  }

  @Test
  void aLambdasParametersAreNotColumns() {
    Expression parsed = ExpressionParser.parse("f(x, x -> g(X, y -> x + y + z), y)");
    assertThat(parsed.find(Expression.ColumnReference.class))
        .extracting(Expression.ColumnReference::name)
        .containsExactly("x", "z", "y");
  }

  @Test
  void anErrorMarksItsPlace() {
    assertThatThrownBy(() -> ExpressionParser.parse("amount > > 1"))
        .hasMessage(
            "cannot read the expression, at character 10: expected a column, a value or a function, but found `>`\n  amount > > 1\n           ^");
  }

  @ParameterizedTest
  @ValueSource(strings = {"window(ts", "'1 minute')", "concat(a, 'b"})
  void textThatYamlMayHaveCutGetsAdvice(String text) {
    assertThatThrownBy(() -> ExpressionParser.parse(text))
        .hasMessageContaining("YAML cuts unquoted text at a comma");
  }

  @ParameterizedTest
  @CsvSource({"(,)", "abs(,)", "'not ',''", "'- ',''", "'',.a", "'',::int"})
  void nestingIsLimited(String before, String after) {
    assertThat(ExpressionParser.parse(before.repeat(200) + "x" + after.repeat(200))).isNotNull();
    assertThatThrownBy(() -> ExpressionParser.parse(before.repeat(201) + "x" + after.repeat(201)))
        .hasMessageContaining("nesting limit of 200");
  }

  @Test
  void theLengthOfANumberIsLimited() {
    assertThatThrownBy(() -> ExpressionParser.parse("1".repeat(1001)))
        .hasMessageContaining("limit of 1000 characters");
  }

  @ParameterizedTest
  @ValueSource(strings = {" or x", " + x - x", " * x", " || x", " = x"})
  void longChainsStayShallow(String link) throws IOException {
    String text = "x" + link.repeat(20_000);
    Expression parsed = ExpressionParser.parse(text);
    assertThat(ExpressionPrinter.print(parsed)).isEqualTo(text);
    try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      out.writeObject(parsed);
    }
  }

  @Test
  void literalsKeepTheirTypes() {
    assertThat(ExpressionPrinter.literal(new ArrayType(Primitive.BIGINT), Arrays.asList(1L, null)))
        .isEqualTo("array(1L, cast(null as bigint))");
    assertThat(ExpressionPrinter.literal(new DecimalType(5, 2), new BigDecimal("1.50")))
        .isEqualTo("cast(1.50 as decimal(5,2))");
  }
}
