package dev.segue.expressions.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.expressions.Table;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AggregationTest {
  private static final Table SAMPLE = Table.sample();
  private static final Batch ONE_KEY = new Batch(List.of(), 1);
  private static final String[] EVERY_KIND = {
    "count(*)",
    "count(distinct s, b)",
    "count_if(b)",
    "sum(i)",
    "avg(l)",
    "sum(m)",
    "avg(w)",
    "sum(d)",
    "min(f)",
    "max(ts)",
    "min(s)",
    "max(nums)",
    "min(w)",
    "max_by(who, y)",
    "min_by(i, b)",
    "first(s)",
    "last(tags)",
    "last(i, true)",
    "round(stddev(y), 6)",
    "bool_and(b)",
    "collect_list(s)",
    "collect_set(attrs)",
    "sum(distinct y)",
    "approx_count_distinct(s)",
    "min_of_max(ts, b)",
    "next_offsets(n, y, i)",
    "max(i) filter (where b)",
    "try_sum(l)",
    "bit_and(y)",
    "bit_xor(l)",
    "listagg(s, '-')",
    "listagg(n) within group (order by y desc)",
    "round(skewness(y), 6)",
    "round(kurtosis(y), 6)",
    "round(covar_samp(y, who.age), 6)",
    "round(regr_intercept(y, who.age), 6)",
    "round(regr_syy(y, who.age), 6)",
    "regr_avgx(y, who.age)",
    "percentile(d, array(0.1, 0.5))",
    "mode(s)",
    "approx_percentile(w / 10, 0.5)",
    "approx_percentile(l, array(0, 0.4, 1))"
  };

  @Test
  void resultsDoNotDependOnHowRowsAreSplit() {
    Random random = new Random(11);
    Aggregation aggregation = SAMPLE.aggregation(EVERY_KIND);
    int[] all = Vectors.range(0, 4);
    for (int round = 0; round < 50; round++) {
      Accumulators whole = aggregation.newAccumulators();
      Accumulators merged = aggregation.newAccumulators();
      for (int part = 0; part < 4; part++) {
        int size = random.nextInt(6);
        Batch rows = SAMPLE.rows().select(random.ints(size, 0, 5).toArray(), size);
        int[] groups = random.ints(size, 0, 3).toArray();
        Accumulators partial = aggregation.newAccumulators();
        whole.add(rows, groups, 3);
        partial.add(rows, groups, 3);
        IntStream.of(all).forEach(group -> move(partial, merged, group));
      }
      Batch keys = new Batch(List.of(), all.length);
      assertThat(merged.finish(all, all.length, keys).stream().map(Table::text))
          .containsExactlyElementsOf(
              whole.finish(all, all.length, keys).stream().map(Table::text).toList());
    }
  }

  @Test
  void aLayoutIsEnoughToPassOverItsBytes() {
    for (String call : EVERY_KIND) {
      Aggregation aggregation = SAMPLE.aggregation(call);
      Accumulators accumulators = aggregation.newAccumulators();
      accumulators.add(SAMPLE.rows(), new int[5], 1);
      ByteWriter out = new ByteWriter(0);
      accumulators.write(0, out);
      ByteReader in = new ByteReader(out.toByteArray());
      StoredAggregate.of(aggregation.layout()).skip(in);
      assertThat(in.hasMore()).as(call).isFalse();
    }
  }

  @Test
  void approximatePercentilesStayCloseAndSmallThroughManyMerges() {
    int parts = 500;
    int size = 1000;
    Aggregation aggregation =
        Table.of("x bigint").aggregation("approx_percentile(x, array(0, 0.01, 0.5, 0.99, 1), 200)");
    Accumulators merged = aggregation.newAccumulators();
    for (int part = 0; part < parts; part++) {
      // A step that shares no factor with the count visits each value once.
      long[] values =
          LongStream.range(part * size, (part + 1L) * size)
              .map(i -> i * 7919 % (parts * size))
              .toArray();
      Accumulators partial = aggregation.newAccumulators();
      partial.add(
          new Batch(List.of(new LongVector(Primitive.BIGINT, size, values, null)), size),
          new int[size],
          1);
      move(partial, merged, 0);
    }
    long[] found =
        ((LongVector) ((ArrayVector) merged.finish(new int[1], 1, ONE_KEY).get(0)).elements())
            .values();
    long error = parts * size / 200;
    assertThat(found[0]).isZero();
    assertThat(found[1]).isBetween(5000 - error, 5000 + error);
    assertThat(found[2]).isBetween(250_000 - error, 250_000 + error);
    assertThat(found[3]).isBetween(495_000 - error, 495_000 + error);
    assertThat(found[4]).isEqualTo(499_999);
    ByteWriter state = new ByteWriter(0);
    merged.write(0, state);
    assertThat(state.size()).isLessThan(4000);
  }

  @Test
  void anUntouchedGroupGivesTheResultOverNoRows() {
    List<Vector> results =
        SAMPLE
            .aggregation("count(*)", "sum(i)", "collect_list(i)", "next_offsets(s, i, l)", "1")
            .newAccumulators()
            .finish(new int[] {7}, 1, ONE_KEY);
    assertThat(results.stream().flatMap(result -> Table.text(result).stream()))
        .containsExactly("0", "null", "[]", "null", "1");
  }

  @Test
  void onlyTheFinalSumCanOverflow() {
    String greatest = "{\"x\": " + Long.MAX_VALUE + "}";
    assertThat(
            Table.of("x bigint", greatest, "{\"x\": 5}", "{\"x\": -6}")
                .aggregate("sum(x)")
                .value(0))
        .isEqualTo(Long.MAX_VALUE - 1);
    assertThatThrownBy(() -> Table.of("x bigint", greatest, "{\"x\": 1}").aggregate("sum(x)"))
        .hasMessageContaining("`sum(x)`: the result `9223372036854775808` overflows bigint");
  }

  @Test
  void theBytesAreStable() {
    Accumulators accumulators =
        SAMPLE
            .aggregation(
                "count(*)",
                "sum(y)",
                "max(y)",
                "first(n)",
                "min(n)",
                "count(distinct b)",
                "approx_count_distinct(b)")
            .newAccumulators();
    accumulators.add(SAMPLE.row(0).rows(), new int[1], 1);
    ByteWriter out = new ByteWriter(0);
    accumulators.write(0, out);
    assertThat(HexFormat.of().formatHex(out.toByteArray()))
        .isEqualTo(
            "01"
                + "02c801"
                + "01c801"
                + "03033137"
                + "05023137000003033137"
                + "01020102"
                + "02d1e7ba4c1aaceb32");
  }

  @Test
  void layoutIgnoresWidthCaseAndSpacing() {
    String layout =
        Table.of("v int").aggregation("sum(v)", "max(v) - min(v+1)", "count(*)").layout();
    assertThat(layout)
        .isEqualTo("sum(v): bigint; max(v): bigint; min(v + 1): bigint; count(*): count");
    assertThat(
            Table.of("V bigint")
                .aggregation("SUM( v )", "Max(V) - min(v + 1)", "count(*)")
                .layout())
        .isEqualTo(layout);
    assertThat(Table.of("v double").aggregation("sum(v)").layout()).isEqualTo("sum(v): double");
  }

  @Test
  void outputsMayUseKeysButNotOtherColumns() {
    StructType keys = TypeParser.parseSchema("s string");
    Accumulators accumulators =
        Aggregation.compile(
                List.of(ExpressionParser.parse("s || count(*)")),
                SAMPLE.schema(),
                StructType.EMPTY,
                keys,
                Table.PLAIN)
            .newAccumulators();
    accumulators.add(SAMPLE.rows(), new int[5], 1);
    assertThat(
            accumulators
                .finish(new int[1], 1, Batch.of(keys, List.of(List.of("n="))))
                .get(0)
                .value(0))
        .isEqualTo("n=5");
    assertThatThrownBy(() -> SAMPLE.aggregation("i + sum(l)"))
        .hasMessageContaining("`i` is neither grouped by nor inside an aggregate");
  }

  @Test
  void approximateCountsAreExactWhenSmallAndCloseWhenLarge() {
    for (int count : new int[] {512, 513, 5000, 200_000}) {
      Vector values =
          new LongVector(Primitive.BIGINT, count, LongStream.range(0, count).toArray(), null);
      Table table =
          new Table(TypeParser.parseSchema("x bigint"), new Batch(List.of(values), count));
      Accumulators partial = table.aggregation("approx_count_distinct(x)").newAccumulators();
      Accumulators merged = table.aggregation("approx_count_distinct(x)").newAccumulators();
      partial.add(table.rows(), new int[count], 1);
      move(partial, merged, 0);
      move(partial, merged, 0);
      long error = count <= 512 ? 0 : count / 20;
      assertThat((Long) merged.finish(new int[1], 1, ONE_KEY).get(0).value(0))
          .isBetween(count - error, count + error);
    }
  }

  private static void move(Accumulators from, Accumulators to, int group) {
    ByteWriter out = new ByteWriter(0);
    from.write(group, out);
    ByteReader in = new ByteReader(out.toByteArray());
    to.merge(group, in);
    assertThat(in.hasMore()).isFalse();
  }
}
