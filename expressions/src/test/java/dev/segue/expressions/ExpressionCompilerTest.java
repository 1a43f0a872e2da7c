package dev.segue.expressions;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Kernels;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionCompilerTest {
  private static final Table SAMPLE = Table.sample();
  private static final ExpressionCompiler COMPILER =
      new ExpressionCompiler(SAMPLE.schema(), Table.PLAIN);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      10 / i; cannot compute `10 / i` for `10.0`, `0.0`: division by zero. Use `try_divide`
      i + 1; for `2147483647`, `1`: the result overflows int. Use `try_add`
      cast(n as int); for `6.25`: it is not a valid int. Use `try_cast`
      nums[0]; the index is outside the array. Use `get`
      lpad(s, i, 'x'); the limit of 64 MiB
      repeat(s, i); the limit of 64 MiB
      concat(space(40000000), space(40000000), s); the limit of 64 MiB
      array_join(array(s, s, s), space(40000000)); the limit of 64 MiB
      space(i); the limit of 64 MiB
      randstr(abs(i)); the limit of 64 MiB
      sequence(0, l); the limit of 64 MiB
      sequence(-9223372036854775808, 9223372036854775807); the limit of 64 MiB
      array_repeat(tags, i); the limit of 64 MiB
      array_insert(nums, nullif(i, 0), 1); the limit of 64 MiB
      format_string('%02000000000d', i); the limit of 64 MiB
      format_number(d, i); the limit of 64 MiB
      levenshtein(space(40000), space(40000)); the product of their lengths passes the limit
      transform(nums, 1); argument 2 of `transform` must be a lambda, such as `x -> ...`
      abs(x -> x); is a lambda, which belongs in
      aggregate(nums, 0, (a, x) -> a + l); the start is int, but the lambda gives bigint
      aggregate(nums, 0, (a, A) -> 1); must differ
      tagz; there is no column `tagz`. Did you mean `tags`?
      who.aeg; there is no field `aeg`. Did you mean `age`?
      uper(s); there is no function `uper`. Did you mean `upper`?
      substring(s); Write substring(s, position[, length])
      year(i); argument 1 of `year` must be date, but it is int
      s rlike '('; is not a regular expression
      sum(i) + 1; `sum` is an aggregate, which cannot stand here
      upper(distinct s); belong to aggregates
      size(explode(tags)); must be a whole item of a `select`
      i desc; belongs in an `orderBy`
      i + *; stands for several columns
      interval 1 month + interval 1 day; does not apply to interval month and interval day
      ts + interval 1 month + interval 1 day * 1e30; overflows interval
      from_json(js, 'a int', map('mood', 'x')); there is no option `mood`
      rpad('b', 40, 'a') rlike '^(.*a){25}b'; passes the limit of 50000000 steps
      """)
  void errorsSayWhatIsWrong(String expression, String message) {
    assertThatThrownBy(() -> SAMPLE.evaluate(expression))
        .isInstanceOf(SegueException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"foo", "user", "to_xml", "make_time", "xpath_int", "hll_union"})
  void anUnknownFunctionThatIsNearNoneGetsNoHint(String name) {
    assertThatThrownBy(() -> SAMPLE.compile(name + "(nums, x -> x)"))
        .hasMessage("there is no function `" + name + "`.");
  }

  @Test
  void randomValuesDifferByRowAndByCallButAreNotDrawnTwice() {
    assertThat(SAMPLE.evaluate("uuid()")).doesNotHaveDuplicates();
    assertThat(SAMPLE.evaluate("array(rand(1))")).doesNotHaveDuplicates();
    assertThat(SAMPLE.evaluate("size(array_distinct(transform(sequence(1, 9), x -> uuid())))"))
        .containsOnly("9");
    assertThat(SAMPLE.evaluate("exists(sequence(1, 500), x -> rand() between 0.6 and 0.4)"))
        .containsOnly("false");
  }

  @Test
  void aLambdaThatUsesALargeArrayRunsInParts() {
    Table table =
        Table.of(
            "a array<int>",
            "{\"a\": " + IntStream.range(0, 2000).boxed().toList() + "}",
            "{\"a\": [5, 6]}");
    assertThat(table.evaluate("transform(a, (x, i) -> a[size(a) - 1 - i]) = reverse(a)"))
        .containsExactly("true", "true");
  }

  @Test
  void anErrorNamesTheRowsOriginEvenInsideABranch() {
    Batch rows =
        SAMPLE.rows().withOrigin(new Origin("in/a.json", "line", new long[] {1, 2, 3, 4, 5}));
    assertThatThrownBy(() -> SAMPLE.compile("if(b, 1 div i, 0)").evaluate(rows))
        .hasMessageContaining("in/a.json, line 3");
  }

  @Test
  void valuesUnderNullsNeverFail() {
    Vector hidden =
        new LongVector(
            Primitive.BIGINT, 2, new long[] {0, Long.MIN_VALUE}, new boolean[] {true, true});
    Table table = new Table(TypeParser.parseSchema("x bigint"), new Batch(List.of(hidden), 2));
    for (String expression :
        List.of(
            "1 div x",
            "x - 1",
            "-x",
            "x * x",
            "1 / x",
            "cast(x as int)",
            "cast(x as decimal(3,1))",
            "timestamp_seconds(x)")) {
      assertThat(table.evaluate(expression)).as(expression).containsExactly("null", "null");
    }
  }

  @Test
  void dictionariesGiveWhatPlainTextGives() {
    Vector words =
        Vectors.of(Primitive.STRING, Arrays.asList("ab", null, "cd"))
            .select(new int[] {2, 0, 1, 2, 0}, 5);
    Table table = new Table(TypeParser.parseSchema("s string"), new Batch(List.of(words), 5));
    assertThat(table.evaluate("upper(s)")).containsExactly("CD", "AB", "null", "CD", "AB");
    assertThat(table.evaluate("s = 'ab'"))
        .containsExactly("false", "true", "null", "false", "true");
  }

  @Test
  void anEntryThatNoRowHasCannotFail() {
    Vector numbers = Vectors.of(Primitive.STRING, List.of("1", "x", "3"));
    StructType schema = TypeParser.parseSchema("s string");
    Table sound =
        new Table(schema, new Batch(List.of(numbers.select(new int[] {2, 0, 0, 2}, 4)), 4));
    Table bad = new Table(schema, new Batch(List.of(numbers.select(new int[] {2, 0, 1, 2}, 4)), 4));

    assertThat(sound.evaluate("cast(s as int)")).containsExactly("3", "1", "1", "3");
    assertThatThrownBy(() -> bad.evaluate("cast(s as int)")).hasMessageContaining("x");
  }

  @Test
  void longChainsNeedNoDeepStack() {
    Table one = SAMPLE.row(0);
    assertThat(one.evaluate("i" + " + 2 - 1".repeat(10_000))).containsExactly("10012");
    assertThat(one.evaluate("1" + " + 1".repeat(10_000))).containsExactly("10001");
    assertThat(one.evaluate("i = 1 or ".repeat(10_000) + "i = 12")).containsExactly("true");
    assertThat(one.evaluate("length(n" + " || n".repeat(10_000) + ")")).containsExactly("20002");
  }

  @Test
  void aValueThatIsUsedTwiceIsComputedOnce() {
    assertThat(SAMPLE.evaluate("nullif(".repeat(100) + "y + 0" + ", 0)".repeat(100)))
        .containsExactly("100", "-128", "null", "null", "127");
  }

  @Test
  void aVariablesTypeDoesNotDependOnItsValue() {
    Variable placeholder = new Variable("k", Primitive.INT, null);
    Variable bound = new Variable("k", Primitive.INT, new Literal(Primitive.INT, 3));
    assertThat(compile("m / $k", bound).type())
        .isEqualTo(compile("m / $k", placeholder).type())
        .isEqualTo(new DecimalType(21, 13));
    assertThat(compile("round(d, $k)", placeholder).type()).isEqualTo(Primitive.DOUBLE);
    assertThat(compile("round(m, $k - 2)", bound).type()).isEqualTo(new DecimalType(10, 1));
    assertThatThrownBy(() -> compile("round(m, $k)", placeholder))
        .hasMessageContaining("binding `$k` would change the columns");
  }

  @Test
  void theBatchTimeIsReadAtEachEvaluation() {
    AtomicLong time = new AtomicLong(5);
    Kernel now =
        new ExpressionCompiler(StructType.EMPTY, new Environment(List.of(), time::get))
            .compile(ExpressionParser.parse("unix_micros(current_timestamp)"));
    time.set(7);
    assertThat(now.evaluate(KernelNode.ONE_ROW).value(0)).isEqualTo(7L);
  }

  @Test
  void usersFunctionsGetCastArgumentsAndTheirFailuresAreNamed() {
    UserFunction half =
        new UserFunction(
            "Half",
            List.of(Primitive.BIGINT),
            Primitive.BIGINT,
            arguments -> (Long) requireNonNull(arguments.get(0)) / 2);
    ExpressionCompiler compiler =
        new ExpressionCompiler(SAMPLE.schema(), new Environment(List.of(half), () -> 0));
    assertThat(
            Table.text(
                compiler
                    .compile(ExpressionParser.parse("if(b, half(i), -1)"))
                    .evaluate(SAMPLE.rows())))
        .containsExactly("6", "-1", "0", "-1", "-1");
    assertThatThrownBy(
            () -> compiler.compile(ExpressionParser.parse("half(i)")).evaluate(SAMPLE.rows()))
        .hasMessageContaining("`Half` threw java.lang.NullPointerException");
  }

  @Test
  void conditionsAreBooleanAndSelectOnlyTrueRows() {
    int[] rows = new int[5];
    int count =
        Kernels.selectTrue(
            COMPILER.compileCondition(ExpressionParser.parse("not b")).evaluate(SAMPLE.rows()),
            rows);
    assertThat(Arrays.copyOf(rows, count)).containsExactly(1, 4);
    assertThatThrownBy(() -> COMPILER.compileCondition(ExpressionParser.parse("i")))
        .hasMessageContaining("must be boolean, but it is int");
  }

  @Test
  void selectionsExpandStarsAndConstantsEvaluate() {
    assertThat(
            COMPILER.expand(
                List.of(ExpressionParser.parse("who.*"), ExpressionParser.parse("i + 1 as next"))))
        .extracting(NamedExpression::name)
        .containsExactly("name", "age", "next");
    assertThat(COMPILER.evaluateConstant(ExpressionParser.parse("2 * 3")))
        .isEqualTo(new Literal(Primitive.INT, 6));
    assertThatThrownBy(() -> COMPILER.evaluateConstant(ExpressionParser.parse("i")))
        .hasMessageContaining("must be a constant");
  }

  @Test
  void wideningMatchesFieldsByName() {
    Vector who = SAMPLE.row(0).compile("who").evaluate(SAMPLE.row(0).rows());
    assertThat(
            Table.text(Casts.widen(who, TypeParser.parseType("struct<age: double, NAME: string>"))))
        .containsExactly("{52.0, Lin}");
  }

  private static Kernel compile(String expression, Variable variable) {
    return COMPILER.compile(
        ExpressionParser.parse(expression)
            .transform(node -> node instanceof Variable ? variable : node));
  }
}
