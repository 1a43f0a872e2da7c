package dev.segue.integration.api;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.window;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.ForeachWriter;
import dev.segue.api.Row;
import dev.segue.api.Rows;
import dev.segue.api.Session;
import dev.segue.api.StreamingQuery;
import dev.segue.api.Trigger;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The edges of what {@link SparkGuideTest} runs. */
class PortingTest {
  record Sale(String shop, long amount) {}

  private final Session segue = Session.builder().threads(2).build();

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  @SuppressWarnings("rawtypes")
  void lambdasKeepTheirTypesWithoutATypeArgument() {
    List<Sale> seen = new ArrayList<>();
    Dataset sales = sales();
    DataStreamWriter writer =
        sales.dropDuplicates().filter(row -> row.getLong("amount") > 1).writeStream();
    writer
        .foreachBatch((rows, batchId) -> seen.addAll(rows.as(Sale.class)))
        .start()
        .processAllAvailable();
    sales
        .filter(row -> row.getLong("amount") == 1)
        .distinct()
        .union(sales.filter("false"))
        .as(Sale.class)
        .filter(sale -> sale.amount() > 0)
        .writeStream()
        .foreachBatch((rows, batchId) -> seen.addAll(rows.as(Sale.class)))
        .start()
        .processAllAvailable();
    assertThat(seen).containsExactly(new Sale("b", 2), new Sale("a", 1));
  }

  @Test
  void stoppingGivesUpAfterItsTimeout() throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    segue.conf().set("spark.sql.streaming.stopTimeout", 1);
    StreamingQuery query =
        sales()
            .writeStream()
            .foreachBatch(
                (rows, batchId) -> {
                  entered.countDown();
                  released.await();
                })
            .start();
    entered.await();
    try {
      assertThatThrownBy(query::stop).isInstanceOf(dev.segue.api.sql.TimeoutException.class);
    } finally {
      released.countDown();
    }
    query.awaitTermination();
    assertThat(query.lastProgress()).isNotNull();
  }

  @Test
  void aStreamIsNeitherSortedNorShown() {
    assertThatThrownBy(
            sales()
                    .groupBy("shop")
                    .count()
                    .orderBy("count")
                    .writeStream()
                    .outputMode("update")
                    .format("console")
                ::start)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll("orderBy", "complete");
    assertThatThrownBy(sales()::show)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("writeStream()");
    sales().writeStream().format("memory").queryName("sold").start().processAllAvailable();
    assertThatThrownBy(segue.table("sold").toDF().union(sales())::count)
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void aWriteAddsToAFolderOnlyInAppendMode() {
    sales().writeStream().format("memory").queryName("sold").start().processAllAvailable();
    String out = folder.resolve("out").toString();
    segue.table("sold").write().parquet(out);
    assertThatThrownBy(() -> segue.table("sold").write().parquet(out))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("append");
    assertThatThrownBy(() -> segue.table("sold").write().format("jdbc").mode("overwrite").save())
        .hasMessageContaining("`jdbc` can only add rows");
    segue.table("sold").write().mode("append").parquet(out);
    assertThat(drain(segue.readStream().parquet(out))).hasSize(4);
  }

  @Test
  void aLargeBatchIsAggregatedAndSortedAsAWhole() throws IOException {
    Files.write(
        folder.resolve("numbers.txt"),
        IntStream.range(0, 30_000).mapToObj(String::valueOf).toList());
    drain(
        segue
            .readStream()
            .text(folder.resolve("numbers.txt").toString())
            .selectExpr("cast(value as int) as n"));
    Rows numbers = segue.table("drained");
    assertThat(numbers.groupBy(col("n").mod(2).as("odd")).count().orderBy("odd").collectAsList())
        .containsExactly(Row.of(0, 15_000L), Row.of(1, 15_000L));
    assertThat(numbers.orderBy(col("n").desc()).limit(9000).as(Encoders.INT()).collectAsList())
        .isEqualTo(IntStream.range(0, 9000).mapToObj(i -> 29_999 - i).toList());
  }

  @Test
  void textIsReadOnFromItsLastLine() throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectories(folder.resolve("in/day=7")).resolve("a.log"),
            "\none\r\n\r\né\r\n");
    Dataset<Row> lines =
        segue
            .readStream()
            .option("maxRowsPerTrigger", 1)
            .text(folder.resolve("in").toString())
            .selectExpr("concat(day, ':', value)");
    drain(lines);
    Files.writeString(file, "\nlast\n", APPEND);
    assertThat(drain(lines))
        .extracting(row -> row.getString(0))
        .containsExactly("7:", "7:one", "7:", "7:é", "7:", "7:last");
  }

  @Test
  void theTextSinkTakesOneStringColumn() {
    assertThatThrownBy(
            () ->
                sales()
                    .writeStream()
                    .format("text")
                    .option("checkpointLocation", folder.resolve("checkpoint"))
                    .start(folder.resolve("out").toString()))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("one string column");
  }

  @Test
  void finishClosesWindowsAndTheCheckpoint() {
    DataStreamWriter<Row> windows =
        sales()
            .selectExpr("timestamp_seconds(amount) as ts")
            .withWatermark("ts", "1 hour")
            .groupBy(window(col("ts"), "1 minute"))
            .count()
            .select("count")
            .writeStream()
            .format("memory")
            .queryName("windows")
            .option("checkpointLocation", folder.resolve("checkpoint"));
    windows.trigger(Trigger.finish()).start().awaitTermination();
    assertThat(segue.table("windows").collectAsList()).containsExactly(Row.of(2L));
    assertThatThrownBy(windows.trigger(Trigger.availableNow())::start)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("finished");
  }

  @Test
  void aWriterHearsOfItsFailure() {
    RuntimeException thrown = new IllegalStateException("full");
    List<Throwable> heard = new ArrayList<>();
    StreamingQuery query =
        sales()
            .writeStream()
            .foreach(
                new ForeachWriter<>() {
                  @Override
                  public boolean open(long partition, long epoch) {
                    return true;
                  }

                  @Override
                  public void process(Row row) {
                    throw thrown;
                  }

                  @Override
                  public void close(Throwable failure) {
                    heard.add(failure);
                  }
                })
            .start();
    assertThatThrownBy(query::awaitTermination).cause().isSameAs(thrown);
    assertThat(heard).containsExactly(thrown);
  }

  private Dataset<Row> sales() {
    return MemoryStream.create(segue, Sale.class).addData(new Sale("a", 1), new Sale("b", 2));
  }

  private List<Row> drain(Dataset<Row> stream) {
    stream
        .writeStream()
        .format("memory")
        .queryName("drained")
        .option("checkpointLocation", folder.resolve("drained"))
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
    return segue.table("drained").collectAsList();
  }
}
