package dev.segue.integration.api;

import static dev.segue.api.Functions.array;
import static dev.segue.api.Functions.call_udf;
import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.count;
import static dev.segue.api.Functions.countDistinct;
import static dev.segue.api.Functions.desc;
import static dev.segue.api.Functions.explode;
import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.lit;
import static dev.segue.api.Functions.sum;
import static dev.segue.api.Functions.upper;
import static dev.segue.api.Functions.variable;
import static dev.segue.api.Functions.when;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.MemoryStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatasetTest extends SessionTestBase {
  private final MemoryStream orders =
      stream("id int, country string, amount double")
          .addData(row(1, "DE", 10), row(2, null, 30), row(3, "FR", 20));

  @Test
  void statelessStepsChain() {
    harness(
            orders
                .fillNa("country", "$none")
                .withColumn("size", when(col("amount").gt(15), "big").otherwise("small"))
                .withColumnRenamed("country", "land")
                .top(2, desc("amount"))
                .drop("amount")
                .where(col("id").isin(1, 2, 3))
                .sample(1.0, 7)
                .select(col("land"), explode(array(col("size"), upper(col("size")))).as("word")))
        .runAll()
        .expect(row("$none", "big"), row("$none", "BIG"), row("FR", "big"), row("FR", "BIG"));
  }

  @Test
  void aggregatesTakeSparksNames() {
    Dataset<Row> totals =
        orders
            .groupBy(col("country").isNull().as("unknown"))
            .agg(
                count("*"), sum("amount"), countDistinct("id").filter(col("id").gt(1)).as("later"));
    assertThat(totals.columns()).containsExactly("unknown", "count(1)", "sum(amount)", "later");
    harness(totals)
        .outputMode(OutputMode.UPDATE)
        .runAll()
        .expect(row(false, 2, 30, 1), row(true, 1, 30, 1));
  }

  @Test
  void aJoinReadsAStaticTable() {
    Dataset<Row> names =
        segue.read().csv(write("names.csv", "code,name", "DE,Germany")).rename("code", "country");
    harness(orders.join(names, "country", "left_outer").select("id", "name"))
        .runAll()
        .expect(row(1, "Germany"), row(2, null), row(3, null));
  }

  @Test
  void everyArgumentMayBeAVariable() {
    write(
        "in/1.json",
        "{\"id\": 1, \"ts\": \"2025-01-01T00:00:00Z\"}",
        "{\"id\": 2, \"ts\": \"2025-01-02T00:00:00Z\"}",
        "{\"ts\": \"2025-01-03T00:00:00Z\"}");
    Map<String, Object> params =
        Map.of(
            "n",
            2,
            "share",
            1.0,
            "filler",
            9,
            "delay",
            Duration.ofMinutes(1),
            "root",
            folder.toString());
    try (Session bound = Session.builder().params(params).build()) {
      harness(
              bound
                  .readStream()
                  .option("maxFilesPerTrigger", variable("n"))
                  .json("${root}/in")
                  .sample(variable("share"))
                  .fillNa("id", variable("filler"))
                  .top(variable("n"), "id desc")
                  .withWatermark("ts", variable("delay"))
                  .dropDuplicatesWithinWatermark("id")
                  .select("id"))
          .runAll()
          .expect(row(9), row(2));
    }
  }

  @Test
  void aConditionOnVariablesChoosesSteps() {
    harness(
            orders
                .ifThenElse(
                    variable("batchId").equalTo(0),
                    rows -> rows.filter("id = 1"),
                    rows -> rows.filter("id > 4"))
                .select("id"))
        .runBatch()
        .expect(row(1))
        .add(orders, row(4, "DE", 1), row(5, "DE", 1))
        .runBatch()
        .expect(row(5));
  }

  @Test
  void aBodyMayOnlyAddSteps() {
    assertThatThrownBy(() -> orders.ifThen(lit(true), rows -> rows.union(orders)))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("only add steps");
  }

  @Test
  void registeredFunctionsTakeTheirTypesFromTheLambda() {
    segue.udf().register("twice", (Long id) -> id * 2, "bigint");
    segue
        .udf()
        .register(
            "firstOf",
            (List<String> words, Integer length) -> words.get(0).substring(0, length),
            "string",
            "array<string>",
            "int");
    harness(
            orders
                .filter("id = 1")
                .select(call_udf("twice", col("id")), expr("firstof(array(country), 1)")))
        .runAll()
        .expect(row(2, "D"));
    assertThatThrownBy(() -> segue.udf().register("vague", value -> value, "int"))
        .hasMessageContaining("(Long x)");
  }

  @Test
  void aReferenceIsNeverTakenForText() {
    try (Session bound = Session.builder().param("größe", "big").build()) {
      MemoryStream sizes = MemoryStream.create(bound, "size string").addData(row((Object) null));

      harness(sizes.fillNa("size", variable("größe"))).runAll().expect(row("big"));
    }
    assertThatThrownBy(() -> variable("the size"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("`the size` cannot name a variable");
  }

  @Test
  void paramsMayShapeTheQuery() {
    Map<String, Object> params =
        Map.of(
            "key",
            "id",
            "spare",
            "note",
            "again",
            true,
            "mode",
            "complete",
            "when",
            "availableNow");
    try (Session bound = Session.builder().params(params).build()) {
      MemoryStream.create(bound, "id int, note string")
          .addData(row(1, "a"), row(1, "b"), row(2, "c"))
          .step("dropDuplicates", variable("key"))
          .drop(variable("spare"))
          .loop(
              Loop.over(rows -> rows.withColumn("id", expr("id * 2")))
                  .var("i", 0)
                  .update("i", "$i + 1")
                  .repeatWhile("$i < 2")
                  .feedback(variable("again"))
                  .carry(variable("again"))
                  .output("last"))
          .agg(sum("id"))
          .writeStream()
          .format("memory")
          .queryName("total")
          .option("outputMode", variable("mode"))
          .option("trigger", variable("when"))
          .start()
          .awaitTermination();

      assertThat(bound.table("total")).containsExactly(row(12L));
    }
  }

  @Test
  void aMapWithNoOrderGivesTheSameColumnsInEveryRun() {
    Map<String, Column> ordered = new LinkedHashMap<>();
    ordered.put("z", lit(1));
    ordered.put("y", col("z"));
    Map<String, Column> unordered = new HashMap<>(Map.of("q", lit(1), "b", lit(1)));

    assertThat(orders.select("id").withColumns(ordered).withColumns(unordered).columns())
        .containsExactly("id", "z", "y", "b", "q");
    assertThat(
            orders.groupBy().agg(Map.of("id", "max", "country", "min", "amount", "sum")).columns())
        .containsExactly("sum(amount)", "min(country)", "max(id)");
  }

  @Test
  void aSourceWithNoEndIsNotTakenForATable() {
    assertThatThrownBy(orders.join(segue.read().format("rate").load(), "id")::schema)
        .hasMessageContaining("`rate` cannot be a static table");
  }

  @Test
  void buildingReadsNothing() {
    Dataset<Row> missing = segue.readStream().parquet(path("missing")).filter("id > 0");
    assertThatThrownBy(missing::schema)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("missing");
  }
}
