package dev.segue.expressions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.Primitive;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What many rows or elements have in common is computed, copied and compiled only once. */
class SharedWorkTest {
  private static final Table ROWS =
      Table.of(
          "n int, s string, a array<int>, m map<string, int>",
          "{\"n\": 2, \"s\": \"k2\", \"a\": [1, 2, 4], \"m\": {\"1\": 10, \"4\": 40}}",
          "{\"n\": 0, \"s\": \"other\", \"a\": [], \"m\": {}}",
          "{}",
          "{\"n\": 19, \"s\": \"k19\", \"a\": [6, null]}");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      transform(a, (x, i) -> x - get(a, i - 1)); [null, 1, 2]|[]|null|[null, null]
      transform(a, x -> try_element_at(a, -x)); [4, 2, null]|[]|null|[null, null]
      transform(a, x -> array_max(a) - x); [3, 2, 0]|[]|null|[0, null]
      transform(a, x -> x + 38 div n); [20, 21, 23]|[]|null|[8, null]
      transform(a, x -> if(x > 5, 17 div (n - 2), x)); [1, 2, 4]|[]|null|[1, null]
      transform(a, x -> m[string(x)]); [10, null, 40]|[]|null|[null, null]
      transform(a, x -> array_contains(a, x * 2)); [true, true, false]|[]|null|[null, null]
      transform(a, x -> size(filter(a, y -> y + size(a) < x * 2))); [0, 0, 3]|[]|null|[1, 0]
      transform(a, x -> transform(a, y -> get(a, x - y))[0]); [1, 2, null]|[]|null|[6, null]
      transform(a, x -> x + aggregate(a, 0, (t, x) -> t + x)); [8, 9, 11]|[]|null|[null, null]
      if(n > 2, exists(a, x -> x = array_min(a)), false); false|false|false|true
      aggregate(a, 0, (t, x) -> t + size(a) * array_max(a)); 36|0|null|24
      aggregate(a, 0, (t, x) -> if(x = 1, t, t + array_max(a))); 8|0|null|12
      map('k2', 1, 'k19', null)[s]; 1|null|null|null
      array_contains(array(2, null), n); true|null|null|null
      get(array('a', 'b', 'c'), n); c|a|null|null
      (n, s) in ((2, 'k2'), (0, 'k0'), (19, 'k19')); true|false|false|true
      """)
  void givesEachRowItsOwnResult(String expression, String expected) {
    assertThat(String.join("|", ROWS.evaluate(expression))).isEqualTo(expected);
  }

  @Test
  void anErrorShowsTheSharedArray() {
    assertThatThrownBy(() -> ROWS.evaluate("transform(a, x -> a[x])"))
        .hasMessageContaining("`[1, 2, 4]`, `4`: the index is outside the array");
    assertThatThrownBy(() -> ROWS.evaluate("try_element_at(array(7), n)"))
        .hasMessageContaining("there is no index 0");
  }

  /** Copying these arrays for each element would take terabytes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      x = a[i]; 500000
      x * 2 > array_max(a); 250000
      x = 1 and forall(a, y -> y <= array_max(a)); 1
      array_contains(a, x * 5); 100000
      array_contains(sequence(1, 500000), x + 1); 499999
      """)
  void aLambdaUsesALongArrayInPlace(String condition, String expected) {
    String numbers =
        IntStream.rangeClosed(1, 500_000).mapToObj("%d"::formatted).collect(joining(","));
    assertThat(
            Table.of("a array<int>", "{\"a\": [" + numbers + "]}")
                .evaluate("size(filter(a, (x, i) -> " + condition + "))"))
        .containsExactly(expected);
  }

  /** Counting from the start for each character would take a trillion steps. */
  @ParameterizedTest
  @CsvSource({"i, a", "-i, €"})
  void aLambdaCutsALongStringInPlace(String position, String first) {
    assertThat(
            Table.of("s string", "{\"s\": \"" + "aé€".repeat(333_333) + "\"}")
                .evaluate(
                    "forall(transform(sequence(1, length(s)), i -> (substring(s, %s, 1) = '%s') = (i %% 3 = 1)), x -> x)"
                        .formatted(position, first)))
        .containsExactly("true");
  }

  /** These apply their lambda once for each place, to all the rows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      aggregate(%s, 0, (n, i) -> n + int(substring(s, i, 1) = '€')); 100000|70000
      aggregate(%s, 0, (n, i) -> n + int(substring(s, -i, 2) = '€a')); 99999|70000
      aggregate(%s, 0, (n, i) -> n + int(left(right(s, i), 1) = 'é')); 100000|0
      exists(%s, i -> substring(s, i, 2) in ('aa', 'é€a')); false|false
      """)
  void aFoldCutsLongStringsInPlace(String expression, String expected) {
    Table texts =
        Table.of(
            "s string",
            "{\"s\": \"" + "aé€".repeat(100_000) + "\"}",
            "{\"s\": \"" + "€a".repeat(70_000) + "\"}");
    assertThat(String.join("|", texts.evaluate(expression.formatted("sequence(1, length(s))"))))
        .isEqualTo(expected);
  }

  @Test
  void aSortByALambdaKeepsEqualsInOrder() {
    String values = "transform(sequence(0, n * 300), i -> struct(pmod(hash(i), 50) as k, i as i))";
    assertThat(ROWS.evaluate("array_sort(" + values + ", (x, y) -> (x.k - y.k) * (n + 1))"))
        .isEqualTo(ROWS.evaluate("array_sort(" + values + ")"));
  }

  @Test
  void anIndexedSearchKnowsNullsAndZeros() {
    String twenty = "transform(sequence(1, 20), i -> ";
    assertThat(
            ROWS.evaluate(
                "array_distinct("
                    + twenty
                    + "array_contains(array(0D, 1, 2, 3, 4, 5, 6, 7, 8, null), -0D * i + n)))"))
        .containsExactly("[true]", "[true]", "[null]", "[null]");
  }

  @Test
  void usersFunctionsAndRandomValuesAreDrawnForEachElement() {
    AtomicLong calls = new AtomicLong();
    UserFunction next =
        new UserFunction(
            "next", List.of(Primitive.INT), Primitive.BIGINT, unused -> calls.incrementAndGet());
    Table first = ROWS.row(0);
    assertThat(
            Table.text(
                new ExpressionCompiler(first.schema(), new Environment(List.of(next), () -> 0))
                    .compile(ExpressionParser.parse("transform(a, x -> next(n))"))
                    .evaluate(first.rows())))
        .containsExactly("[1, 2, 3]");
    assertThat(first.evaluate("size(array_distinct(transform(a, x -> s || uuid())))"))
        .containsExactly("3");
  }

  @Test
  void aLongCaseTakesTheFirstMatchAndSparesOtherRows() {
    assertThat(
            ROWS.evaluate(
                "case s " + twenty("when 'k%d' then 38 div n") + " when 'k2' then 0 else -1 end"))
        .containsExactly("19", "-1", "-1", "2");
    assertThat(ROWS.evaluate("case " + twenty("when n = %1$d then 'v%1$d'") + " end"))
        .containsExactly("v2", "v0", "null", "v19");
    assertThat(
            ROWS.evaluate("case n when int(null) then 'none' " + twenty("when %d then s") + " end"))
        .containsExactly("k2", "other", "null", "k19");
  }

  @Test
  void patternsFromAColumnMayAlternate() {
    assertThat(
            ROWS.row(0).evaluate("transform(array('^k', '^2', '^k', '2$', '^2'), p -> s rlike p)"))
        .containsExactly("[true, false, true, true, false]");
  }

  private static String twenty(String branch) {
    return IntStream.range(0, 20).mapToObj(branch::formatted).collect(joining(" "));
  }
}
