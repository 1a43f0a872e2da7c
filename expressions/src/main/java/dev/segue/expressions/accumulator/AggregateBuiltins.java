package dev.segue.expressions.accumulator;

import static dev.segue.expressions.accumulator.AggregateFunction.aggregate;
import static dev.segue.expressions.function.FunctionDescription.OR_BY_NAME;

import dev.segue.expressions.accumulator.AggregateFunction.Choice;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.List;
import java.util.Objects;

/** Counts, totals, extremes and collections. */
public final class AggregateBuiltins {
  private static final String EDGE = "*; Name column; Name column, boolean ignoreNulls";

  public static final List<AggregateFunction> ALL =
      List.of(
          aggregate(
                  "count",
                  "count(*), count([distinct] x, ...)",
                  "The number of rows, or of those with no null argument.",
                  "count(distinct x)",
                  "2",
                  call -> count(call.takes(call.countsRows() ? 0 : 1, Integer.MAX_VALUE)),
                  AggregateBuiltins::storedCount)
              .inJava("Column x; Name column"),
          aggregate(
              "count_if",
              "count_if(condition)",
              "The number of rows where it is true.",
              "count_if(x > 1)",
              "2",
              AggregateBuiltins::countIf,
              AggregateBuiltins::storedCount),
          total(
              "sum",
              "The total: a bigint, a double, or a decimal with ten more digits.",
              "sum(x) filter (where k = 'a')",
              "3",
              Total.SUM),
          total(
              "avg mean",
              "The mean: a double, or a decimal with four more places.",
              "avg(x * 3)",
              "5.0",
              Total.MEAN),
          total(
              "try_sum",
              "The total, or null if it overflows.",
              "try_sum(x + 9000000000000000000)",
              "null",
              Total.SUM_OR_NULL),
          total(
              "try_avg",
              "The mean, or null if it overflows.",
              "try_avg(x * 3)",
              "5.0",
              Total.MEAN_OR_NULL),
          extreme("min", "The least value.", "min(k)", "a", Direction.LEAST),
          extreme("max", "The greatest value.", "max(x) - min(x)", "1", Direction.GREATEST),
          ranked(
              "min_by",
              "`x` in the row with the least `y`; of equals, the last.",
              "a",
              Direction.LEAST),
          ranked(
              "max_by",
              "`x` in the row with the greatest `y`; of equals, the last.",
              "b",
              Direction.GREATEST),
          edge(
              "first first_value any_value",
              "The value in the first row.",
              "first(x)",
              "1",
              Direction.LEAST),
          edge(
              "last last_value",
              "The value in the last row.",
              "last(nullif(k, 'b'), true)",
              "a",
              Direction.GREATEST),
          logical("bool_and every", "Whether all are true.", "false", Direction.LEAST),
          logical("bool_or any some", "Whether any is true.", "true", Direction.GREATEST),
          bits("bit_and", "The bits that all have.", "0", BitFold.Operator.AND),
          bits("bit_or", "The bits that any has.", "3", BitFold.Operator.OR),
          bits("bit_xor", "The bits that an odd number have.", "1", BitFold.Operator.XOR),
          aggregate(
                  "collect_list array_agg",
                  "collect_list(x)",
                  "The values, in order of arrival.",
                  "collect_list(x)",
                  "[1, 2, 2]",
                  AggregateBuiltins::list,
                  AggregateBuiltins::storedList)
              .keepingValues()
              .inJava(OR_BY_NAME),
          aggregate(
                  "collect_set",
                  "collect_set(x)",
                  "The distinct values.",
                  "collect_set(k)",
                  "[a, b]",
                  AggregateBuiltins::set,
                  (type, detail) -> Distinct.ofAnything())
              .keepingValues()
              .inJava(OR_BY_NAME),
          aggregate(
                  "listagg string_agg",
                  "listagg(s[, separator]) [within group (order by y, ...)]",
                  "The strings joined, by default in order of arrival.",
                  "listagg(k, '-') within group (order by k desc)",
                  "b-a-a",
                  JoinedValues::bind,
                  AggregateBuiltins::storedList)
              .keepingValues(),
          aggregate(
                  "approx_count_distinct",
                  "approx_count_distinct(x[, error])",
                  "The number of distinct values: exact to 512, then with a standard error of at most 1.7%, in 4 KiB.",
                  "approx_count_distinct(k)",
                  "2",
                  AggregateBuiltins::sketch,
                  (type, detail) ->
                      new DistinctSketch(
                          Integer.numberOfTrailingZeros(
                              Integer.parseInt(detail.replaceAll("\\D", "")))))
              .inJava("Column x; Name column; Column x, double error; Name column, double error"),
          aggregate(
                  "min_of_max",
                  "min_of_max(x, partition)",
                  "The least of each partition's greatest `x`: a safe cut for an archive whose partitions end at different times.",
                  "min_of_max(x, k)",
                  "2",
                  AggregateBuiltins::leastMaximum,
                  (type, detail) -> PartitionMaxima.least(type))
              .inJava("Column x, Column partition"),
          aggregate(
                  "next_offsets",
                  "next_offsets(topic, partition, offset)",
                  "Kafka's `startingOffsets` for what follows these records.",
                  "next_offsets(k, 0, x)",
                  "{\"a\":{\"0\":3},\"b\":{\"0\":3}}",
                  AggregateBuiltins::nextOffsets,
                  (type, detail) -> PartitionMaxima.nextOffsets())
              .inJava("Column topic, Column partition, Column offset"));

  private AggregateBuiltins() {}

  /** Counts the rows in which no argument is null. */
  public static Choice count(AggregateSite call) {
    return new Choice(Primitive.BIGINT, Count::ofValues);
  }

  public static Accumulator storedCount(DataType type, String detail) {
    return Count.ofValues();
  }

  private static Choice countIf(AggregateSite call) {
    call.takeOnly(Primitive.BOOLEAN);
    return new Choice(Primitive.BIGINT, Count::ofTruths);
  }

  private static String first(String names) {
    return names.split(" ")[0];
  }

  private static AggregateFunction total(
      String names, String summary, String example, String result, Total total) {
    return aggregate(
            names, first(names) + "(x)", summary, example, result, total::bind, Total::stored)
        .inJava(OR_BY_NAME);
  }

  private static AggregateFunction extreme(
      String name, String summary, String example, String result, Direction direction) {
    return aggregate(
            name,
            name + "(x)",
            summary,
            example,
            result,
            call -> extreme(call, direction),
            AggregateBuiltins::storedExtreme)
        .inJava(OR_BY_NAME);
  }

  private static Choice extreme(AggregateSite call, Direction direction) {
    DataType type = call.takes(1, 1).type(0);
    Comparators.requireOrdered(type);
    return new Choice(type, () -> direction.accumulator(type));
  }

  private static Accumulator storedExtreme(DataType type, String detail) {
    return Direction.LEAST.accumulator(type);
  }

  private static AggregateFunction logical(
      String names, String summary, String result, Direction direction) {
    return aggregate(
        names,
        first(names) + "(condition)",
        summary,
        first(names) + "(x > 1)",
        result,
        call -> {
          call.takeOnly(Primitive.BOOLEAN);
          return extreme(call, direction);
        },
        AggregateBuiltins::storedExtreme);
  }

  private static AggregateFunction ranked(
      String name, String summary, String result, Direction direction) {
    return aggregate(
            name,
            name + "(x, y)",
            summary,
            name + "(k, x)",
            result,
            call -> {
              DataType type = call.takes(2, 2).type(0);
              Comparators.requireOrdered(call.type(1));
              return new Choice(type, () -> new RankedValue(type, direction));
            },
            (type, detail) -> new RankedValue(type, direction))
        .inJava("Column x, Column y");
  }

  private static AggregateFunction edge(
      String names, String summary, String example, String result, Direction position) {
    return aggregate(
            names,
            first(names) + "(x[, ignoreNulls])",
            summary,
            example,
            result,
            call -> {
              DataType type = call.takes(1, 2).type(0);
              boolean ignores = Objects.equals(call.takeConstant(1, Primitive.BOOLEAN), true);
              return new Choice(
                  type,
                  () ->
                      new EdgeValue(
                          type, position, ignores ? EdgeValue.Nulls.IGNORE : EdgeValue.Nulls.KEEP),
                  ignores ? " without nulls" : "");
            },
            (type, detail) -> new EdgeValue(type, position, EdgeValue.Nulls.KEEP))
        .inJava(EDGE + "; Column x, boolean ignoreNulls");
  }

  private static AggregateFunction bits(
      String name, String summary, String result, BitFold.Operator operator) {
    return aggregate(
        name,
        name + "(x)",
        summary,
        name + "(x)",
        result,
        call -> {
          DataType type = call.takes(1, 1).type(0);
          if (!type.isIntegral()) {
            throw call.error("the argument must be a whole number, but it is " + type);
          }
          return new Choice(type, () -> new BitFold(type, operator));
        },
        (type, detail) -> new BitFold(type, operator));
  }

  private static Choice list(AggregateSite call) {
    ArrayType type = new ArrayType(call.takes(1, 1).type(0));
    return new Choice(type, () -> new ValueList(type));
  }

  private static Accumulator storedList(DataType type, String detail) {
    return new ValueList(new ArrayType(type));
  }

  private static Choice set(AggregateSite call) {
    Choice list = list(call);
    List<DataType> types = List.of(call.type(0));
    return new Choice(list.type(), () -> new Distinct(types, list.factory()));
  }

  private static Choice sketch(AggregateSite call) {
    int bits =
        call.takes(1, 2).takeConstant(1, Primitive.DOUBLE) instanceof Double error
            ? DistinctSketch.indexBitsFor(error)
            : DistinctSketch.DEFAULT_INDEX_BITS;
    return new Choice(
        Primitive.BIGINT, () -> new DistinctSketch(bits), " in " + (1 << bits) + " registers");
  }

  private static Choice leastMaximum(AggregateSite call) {
    DataType type = call.takes(2, 2).type(0);
    Comparators.requireOrdered(type);
    return new Choice(type, () -> PartitionMaxima.least(type));
  }

  private static Choice nextOffsets(AggregateSite call) {
    call.takeOnly(Primitive.STRING, Primitive.BIGINT, Primitive.BIGINT);
    return new Choice(Primitive.STRING, PartitionMaxima::nextOffsets);
  }
}
