package dev.segue.integration.api;

import static dev.segue.api.Functions.lit;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Trigger;
import dev.segue.api.TypedDataset;
import dev.segue.testkit.MemoryStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecordsTest extends SessionTestBase {
  enum Tier {
    GOLD,
    PLAIN
  }

  record Customer(String name, Tier tier) {}

  record Order(
      long id,
      Instant time,
      Customer customer,
      List<String> tags,
      Map<String, Integer> counts,
      Optional<Double> price) {}

  record Tag(long id, String tag) {}

  record Identified(long id) {}

  private static final Order FIRST =
      new Order(
          1,
          NOON,
          new Customer("Ada", Tier.GOLD),
          List.of("a", "b"),
          Map.of("x", 1),
          Optional.of(2.5));
  private static final Order SECOND =
      new Order(2, NOON, null, List.of(), Map.of(), Optional.empty());

  private final MemoryStream orders =
      MemoryStream.create(segue, Order.class).addData(FIRST, SECOND);

  @Test
  void recordsSurviveATripThroughParquet() {
    orders
        .writeStream()
        .option("checkpointLocation", path("checkpoint"))
        .trigger(Trigger.availableNow())
        .start(path("out"))
        .awaitTermination();
    segue
        .readStream()
        .parquet(path("out"))
        .writeStream()
        .format("memory")
        .queryName("back")
        .start()
        .processAllAvailable();
    assertThat(segue.table("back").as(Order.class)).containsExactlyInAnyOrder(FIRST, SECOND);
  }

  @Test
  void lambdasSeeRecords() {
    TypedDataset<Tag> tags =
        orders
            .as(Order.class)
            .filter(order -> order.customer() != null)
            .flatMap(
                order -> order.tags().stream().map(tag -> new Tag(order.id(), tag)).iterator(),
                Tag.class)
            .map(tag -> new Tag(tag.id() * 10, tag.tag()), Tag.class);
    harness(tags.toDF()).runAll().expect(new Tag(10, "a"), new Tag(10, "b"));
  }

  @Test
  void lambdasSeeRows() {
    harness(
            orders
                .filter(row -> !row.isNullAt("customer"))
                .map(row -> Row.of(row.getStruct("customer").getString("name")), "name string"))
        .runAll()
        .expect(row("Ada"));
  }

  @Test
  void aTypedFilterKeepsTheColumnsThatItsRecordLacks() {
    harness(orders.as(Identified.class).filter(order -> order.id() == 2).toDF())
        .runAll()
        .expect(SECOND);
  }

  @Test
  void oneRowMayBecomeSeveralBatchesOfThem() {
    assertThat(
            collect(
                orders.flatMap(
                    row -> LongStream.range(0, 5000).mapToObj(Identified::new).iterator(),
                    Identified.class)))
        .hasSize(10_000);
  }

  @Test
  void whatDoesNotFitIsNamed() {
    harness(orders.as(Tag.class).filter(tag -> true).toDF())
        .expectFailure("`tag` of Tag", "Did you mean `tags`?");
    harness(orders.withColumn("id", lit("one")).as(Identified.class).filter(order -> true).toDF())
        .expectFailure("`id`", "long", "string");
    harness(
            orders
                .withColumn("id", lit(null).cast("int"))
                .as(Identified.class)
                .filter(order -> true)
                .toDF())
        .expectFailure("`id`", "null", "Long");
    harness(orders.map(row -> null, Tag.class)).expectFailure("map", "null");
    harness(orders.map(row -> new Tag(1 / row.getList("tags").size(), ""), Tag.class))
        .expectFailure("map", "ArithmeticException");
  }

  @Test
  void filesInAnyOrderHoldAWatermarkThatFollowsALambda() {
    for (int file = 0; file < 4; file++) {
      write("in/" + file + ".json", "{\"minute\": " + (100 - 20 * file) + "}");
    }
    Dataset<Row> timed =
        segue
            .readStream()
            .option("maxFilesPerTrigger", 1)
            .json(path("in"))
            .map(
                row -> Row.of(row.getInt("minute"), at(row.getInt("minute"))),
                "id int, ts timestamp");
    harness(timed.withWatermark("ts", "0s").dropDuplicatesWithinWatermark("id").select("id"))
        .runBatch()
        .restart()
        .runAll()
        .expect(row(100), row(80), row(60), row(40));
  }
}
