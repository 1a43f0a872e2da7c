package dev.segue.integration.api;

import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.variable;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A plan gives the same rows whether or not its sources leave out the columns that it does not
 * read.
 */
class ColumnPruningTest extends SessionTestBase {
  /** Each gives text, and reads columns that it does not name. */
  private static final List<String> VALUES =
      List.of(
          "to_json(struct(*))",
          "to_json(struct(s.*))",
          "concat_ws('-', s.*)",
          "to_json(array(struct(*, 1)))",
          "cast(struct(*).b as string)",
          "md5(to_json(struct(*)))");

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPrunedPlanGivesTheRowsOfAnUnprunedOne(int seed) {
    // A Java function of the whole row makes the source read every column.
    List<Row> unpruned = run(seed, source -> source.filter(row -> true));
    assertThat(run(seed, source -> source))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(unpruned);
  }

  @Test
  void aStarLeavesOutTheHiddenColumns() {
    write("in/a.json", "{\"id\": 1, \"k\": \"a\"}", "{\"id\": 2, \"k\": \"a\"}");
    Dataset<Row> files = segue.readStream().schema("id int, k string").json(path("in"));
    assertThat(collect(files.filter("_file is not null").selectExpr("concat_ws('-', *)")))
        .containsExactly(row("1-a"), row("2-a"));
    harness(files.agg(expr("count(distinct *)"), expr("to_json(max(struct(*)))")))
        .outputMode(OutputMode.COMPLETE)
        .runAll()
        .expect(row(2, "{\"id\":2,\"k\":\"a\"}"));
  }

  @Test
  void anExportReadsWhatItsStarStandsFor() {
    Dataset<Row> history =
        stream("a int, b int").addData(row(1, 2)).export("last", "to_json(max(struct(*)))");
    Dataset<Row> live = stream("a int, b int").addData(row(3, 4));
    assertThat(collect(history.followedBy(live.filter("$last = '{\"a\":1,\"b\":2}'")).select("a")))
        .containsExactly(row(1), row(3));
  }

  private List<Row> run(int seed, UnaryOperator<Dataset<Row>> first) {
    Random random = new Random(seed);
    MemoryStream source = stream("a int, b int, c string, s struct<x: int, y: string>");
    for (int i = 0; i < 20; i++) {
      source.addData(
          row(
              random.nextInt(3),
              random.nextInt(50),
              "c" + random.nextInt(3),
              row(random.nextInt(9), "y" + random.nextInt(3))));
    }
    Dataset<Row> plan = first.apply(source);
    for (int steps = random.nextInt(3); steps > 0; steps--) {
      plan = step(plan, random);
    }
    String value = value(random);
    int ending = random.nextInt(7);
    plan =
        switch (ending) {
          case 0 -> plan.selectExpr(value);
          case 1 -> plan.selectExpr("explode(array(" + value + "))");
          case 2 -> plan.groupBy(expr(value)).count();
          case 3 -> plan.groupBy("a").agg(expr("count(distinct *)"));
          case 4 ->
              plan.agg(
                  expr("max(" + value + ")"),
                  expr("count(*) filter (where " + condition(random) + ")"));
          case 5 -> plan.select("c");
          default -> plan.select("a");
        };
    try (Harness harness = harness(plan)) {
      return harness
          .outputMode(ending >= 2 && ending <= 4 ? OutputMode.COMPLETE : OutputMode.APPEND)
          .runAll()
          .output();
    }
  }

  /** A step that keeps the columns' names and types, and some rows. */
  private static Dataset<Row> step(Dataset<Row> plan, Random random) {
    String value = value(random);
    return switch (random.nextInt(8)) {
      case 0 -> plan.filter(condition(random));
      case 1 -> plan.withColumn("c", expr(value));
      case 2 -> plan.withColumn("extra", expr("b + 1")).withColumn("c", expr(value)).drop("extra");
      case 3 -> plan.top(12, expr(value));
      case 4 -> plan.selectExpr("s", "a", "b", value + " as c");
      case 5 ->
          plan.ifThen(
              expr("$batchId >= 0"), rows -> rows.withColumn("c", expr(value + " || $batchId")));
      case 6 ->
          plan.loop(
              Loop.over(rows -> rows.withColumn("c", expr("$most")))
                  .var("most", "")
                  .update("most", "max(" + value + ")")
                  .repeatWhile("$most = ''"));
      default ->
          plan.loop(
              Loop.over(rows -> rows.top(variable("n"), expr(value + " || $n"))).var("n", 12));
    };
  }

  private static String value(Random random) {
    return VALUES.get(random.nextInt(VALUES.size()));
  }

  private static String condition(Random random) {
    return "a = 0 or md5(" + value(random) + ") > '4'";
  }
}
