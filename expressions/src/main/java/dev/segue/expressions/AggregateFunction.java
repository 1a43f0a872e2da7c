package dev.segue.expressions;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import java.util.Optional;

/**
 * The aggregates. Their examples are over three rows, in which {@code x} is 1, 2 and 2, and {@code
 * k} is a, a and b.
 */
public enum AggregateFunction implements FunctionDefinition {
  COUNT(
      "count",
      "count(*), count([distinct] x, ...)",
      "The number of rows, or of those with no null argument.",
      "count(distinct x)",
      "2"),
  COUNT_IF(
      "count_if",
      "count_if(condition)",
      "The number of rows where it is true.",
      "count_if(x > 1)",
      "2"),
  SUM(
      "sum",
      "sum(x)",
      "The total: a bigint, a double, or a decimal with ten more digits.",
      "sum(x) filter (where k = 'a')",
      "3"),
  AVG(
      "avg mean",
      "avg(x)",
      "The mean: a double, or a decimal with four more places.",
      "avg(x * 3)",
      "5.0"),
  MIN("min", "min(x)", "The least value.", "min(k)", "a"),
  MAX("max", "max(x)", "The greatest value.", "max(x) - min(x)", "1"),
  MIN_BY(
      "min_by",
      "min_by(x, y)",
      "`x` in the row with the least `y`; of equals, the last.",
      "min_by(k, x)",
      "a"),
  MAX_BY(
      "max_by",
      "max_by(x, y)",
      "`x` in the row with the greatest `y`; of equals, the last.",
      "max_by(k, x)",
      "b"),
  FIRST(
      "first first_value any_value",
      "first(x[, ignoreNulls])",
      "The value in the first row.",
      "first(x)",
      "1"),
  LAST(
      "last last_value",
      "last(x[, ignoreNulls])",
      "The value in the last row.",
      "last(nullif(k, 'b'), true)",
      "a"),
  STDDEV(
      "stddev stddev_samp std",
      "stddev(x)",
      "The sample standard deviation; null for one value.",
      "round(stddev(x), 3)",
      "0.577"),
  STDDEV_POP(
      "stddev_pop",
      "stddev_pop(x)",
      "The population standard deviation.",
      "round(stddev_pop(x), 3)",
      "0.471"),
  VARIANCE(
      "variance var_samp",
      "variance(x)",
      "The sample variance; null for one value.",
      "round(variance(x), 3)",
      "0.333"),
  VAR_POP("var_pop", "var_pop(x)", "The population variance.", "round(var_pop(x), 3)", "0.222"),
  BOOL_AND(
      "bool_and every", "bool_and(condition)", "Whether all are true.", "bool_and(x > 1)", "false"),
  BOOL_OR(
      "bool_or any some", "bool_or(condition)", "Whether any is true.", "bool_or(x > 1)", "true"),
  COLLECT_LIST(
      "collect_list array_agg",
      "collect_list(x)",
      "The values, in order of arrival.",
      "collect_list(x)",
      "[1, 2, 2]"),
  COLLECT_SET("collect_set", "collect_set(x)", "The distinct values.", "collect_set(k)", "[a, b]"),
  APPROX_COUNT_DISTINCT(
      "approx_count_distinct",
      "approx_count_distinct(x[, error])",
      "The number of distinct values: exact to 512, then with a standard error of at most 1.7%, in 4 KiB.",
      "approx_count_distinct(k)",
      "2"),
  MIN_OF_MAX(
      "min_of_max",
      "min_of_max(x, partition)",
      "The least of each partition's greatest `x`.",
      "min_of_max(x, k)",
      "2"),
  NEXT_OFFSETS(
      "next_offsets",
      "next_offsets(topic, partition, offset)",
      "Kafka's `startingOffsets` for what follows these records.",
      "next_offsets(k, 0, x)",
      "{\"a\":{\"0\":3},\"b\":{\"0\":3}}");

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  AggregateFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  /** The aggregate that an expression calls at its top, if it does. */
  public static Optional<AggregateFunction> calledBy(Expression expression) {
    return expression instanceof Call call
            && FunctionCatalog.find(call.name()) instanceof AggregateFunction function
        ? Optional.of(function)
        : Optional.empty();
  }

  /** How it is written, for error messages. */
  public String signature() {
    return description.signature();
  }

  @Override
  public KernelNode bind(CallSite call) {
    throw call.error(
        "`"
            + call.name()
            + "` is an aggregate, which cannot stand here. Aggregates belong in an `aggregate` step's `compute`, an `export` or a loop's `update`, and not inside one another.");
  }
}
