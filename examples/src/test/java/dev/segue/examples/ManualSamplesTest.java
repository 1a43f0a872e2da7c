package dev.segue.examples;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.count;
import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.sum;
import static dev.segue.api.Functions.variable;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Checkpoint;
import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Rows;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import dev.segue.examples.extending.Scale;
import dev.segue.testkit.KafkaBroker;
import dev.segue.testkit.MemoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The code that the manual shows, with checks of what it does. */
class ManualSamplesTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  record Order(long id, String country, double amount) {}

  record Refund(long id, double amount) {}

  private final Session segue = Session.builder().param("least", 0).build();
  private final MemoryStream orders =
      MemoryStream.create(segue, Order.class)
          .addData(new Order(1, "DE", 30), new Order(2, "FR", -5));

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void stateCarriesAcrossTheSeam() {
    MemoryStream history = MemoryStream.create(segue, "id int");
    MemoryStream live = MemoryStream.create(segue, "id int");

    harness(history.followedBy(live).dropDuplicates("id"))
        .add(history, row(1), row(2))
        .add(live, row(2), row(3))
        .runBatch()
        .expect(row(1), row(2))
        .restart()
        .runBatch()
        .expect(row(3));
  }

  @Test
  void writesTwoOutputs() {
    String checkpoint = folder.toString();
    StreamingQuery query =
        segue
            .writeStreams()
            .output("sales", orders.filter("amount > 0").writeStream().format("memory"))
            .output("refunds", orders.filter("amount < 0").writeStream().format("memory"))
            .option("checkpointLocation", checkpoint)
            .start();
    query.processAllAvailable();
    assertThat(segue.table("sales").collectAsList()).containsExactly(row(1L, "DE", 30.0));
    assertThat(segue.table("refunds").collectAsList()).containsExactly(row(2L, "FR", -5.0));
  }

  @Test
  void readsATopic() {
    String topic = KAFKA.createTopic("clicks", 1);
    KAFKA.send(topic, 0, "{\"page\": \"home\"}");
    Dataset<Row> clicks =
        segue
            .readStream()
            .format("kafka")
            .option("bootstrapServers", KAFKA.bootstrapServers())
            .option("topic", topic)
            .schema("page string")
            .load();

    harness(clicks).runAll().expect(row("home"));
  }

  @Test
  void columns() {
    segue.udf().register("withTax", (Double net) -> net * 1.2, "double");
    Dataset<Row> totals =
        orders
            .filter(col("amount").gt(variable("least")))
            .withColumn("gross", expr("withTax(amount)"))
            .groupBy("country")
            .agg(count("*").as("orders"), sum("gross").as("total"));
    harness(totals).outputMode(OutputMode.UPDATE).runAll().expect(row("DE", 1, 36));
  }

  @Test
  void records() {
    List<Refund> refunds = new ArrayList<>();
    StreamingQuery query =
        orders
            .as(Order.class)
            .filter(order -> order.amount() < 0)
            .map(order -> new Refund(order.id(), -order.amount()), Refund.class)
            .writeStream()
            .foreachBatch((rows, batchId) -> refunds.addAll(rows.as(Refund.class)))
            .start();
    query.processAllAvailable();
    assertThat(refunds).containsExactly(new Refund(2, 5));
  }

  @Test
  void loops() {
    Loop sweep =
        Loop.over(rows -> rows.filter("amount > $i * 20").withColumn("round", variable("i")))
            .var("i", 0)
            .update("i", "$i + 1")
            .repeatWhile("$i < 3");
    Dataset<Row> rounds = orders.loop(sweep);
    harness(rounds.select("id", "round")).runAll().expect(row(1, 0), row(1, 1));
  }

  @Test
  void operators() {
    Dataset<Row> doubled = orders.operator(Scale.class, new Scale.Properties(2));
    Dataset<Row> bound = orders.operator(Scale.class, Map.of("factor", variable("batchId")));
    harness(doubled.select("amount")).runAll().expect(row(60), row(-10));
    harness(bound.filter("id = 1").select("amount")).runAll().expect(row(0));
  }

  @Test
  void connectors() {
    for (int below : List.of(10, 15)) {
      segue
          .readStream()
          .format("numbers")
          .option("below", below)
          .load()
          .writeStream()
          .format("counts")
          .option("checkpointLocation", folder.resolve("checkpoint"))
          .trigger(Trigger.availableNow())
          .start(folder + "/counts")
          .awaitTermination();
    }
    assertThat(folder.resolve("counts/0.txt")).hasContent("10");
    assertThat(folder.resolve("counts/1.txt")).hasContent("5");
  }

  @Test
  void looksInside() {
    Dataset<Row> totals = orders.groupBy("country").agg(sum("amount").as("total"));
    String path = folder.resolve("checkpoint").toString();
    String green = folder.resolve("green").toString();
    totals
        .writeStream()
        .outputMode("update")
        .option("checkpointLocation", path)
        .foreachBatch((rows, batchId) -> {})
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();

    Rows sample = totals.writeStream().outputMode("update").preview(20).rows();

    Checkpoint checkpoint = segue.checkpoint(path);
    Rows germany = checkpoint.state("aggregate", "country = 'DE'");
    Checkpoint copy = checkpoint.fork(green);

    assertThat(sample.collectAsList()).containsExactlyInAnyOrder(row("DE", 30.0), row("FR", -5.0));
    assertThat(germany.collectAsList()).containsExactly(row("DE", 30.0));
    assertThat(copy.state("aggregate").count()).isEqualTo(2);
  }
}
