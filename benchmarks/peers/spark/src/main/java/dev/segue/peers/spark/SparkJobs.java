package dev.segue.peers.spark;

import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * W1 on Spark Structured Streaming, on two local threads.
 *
 * <p>A plain union would let the live rows make the history late. So one query is run twice on one
 * checkpoint: first with only an empty topic beside the files, then with the live topic too, whose
 * partitions Spark takes for new ones and reads from their start.
 */
public final class SparkJobs {
  private static final String SCHEMA =
      "id string, user_id bigint, ts timestamp, country string, amount double, page string";
  private static final String STREAMING = "org.apache.spark.sql.execution.streaming";

  private SparkJobs() {}

  public static void main(String[] arguments) throws StreamingQueryException, TimeoutException {
    if (!arguments[0].equals("w1")) {
      throw new IllegalArgumentException(arguments[0]);
    }
    SparkSession spark = session();
    String empty = System.getenv("BENCHMARK_EMPTY_TOPIC");
    drain(spark, empty);
    drain(spark, empty + "," + System.getenv("BENCHMARK_TOPIC"));
    spark.stop();
  }

  private static SparkSession session() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.log.level", "ERROR")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
        // Each setting below makes Spark faster on this workload than its default does.
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.streaming.maxBatchesToRetainInMemory", 1)
        .config("spark.sql.streaming.noDataMicroBatches.enabled", false)
        .config("spark.sql.streaming.checkpoint.fileChecksum.enabled", false)
        .config(
            "spark.sql.streaming.stateStore.providerClass",
            STREAMING + ".state.HDFSBackedStateStoreProvider")
        .config(
            "spark.sql.streaming.checkpointFileManagerClass",
            STREAMING + ".checkpointing.FileSystemBasedCheckpointFileManager")
        .getOrCreate();
  }

  /** Batches are of a million rows on either side. */
  private static void drain(SparkSession spark, String topics)
      throws StreamingQueryException, TimeoutException {
    Dataset<Row> history =
        spark
            .readStream()
            .schema(SCHEMA)
            .option("maxFilesPerTrigger", 2)
            .parquet(System.getenv("BENCHMARK_FILES"));
    Dataset<Row> live =
        spark
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", System.getenv("BENCHMARK_BROKER"))
            .option("kafka.fetch.max.wait.ms", 10)
            .option("kafka.receive.buffer.bytes", -1)
            .option("kafka.max.poll.records", 10_000)
            .option("subscribe", topics)
            .option("startingOffsets", "earliest")
            .option("maxOffsetsPerTrigger", 1_000_000)
            .load()
            // Behind a generator, the optimiser cannot copy the parsing into other operators.
            .selectExpr("inline(array(from_json(string(value), '" + SCHEMA + "')))");
    history
        .union(live)
        .withWatermark("ts", "10 minutes")
        .dropDuplicatesWithinWatermark("id")
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", "checkpoint")
        .format("parquet")
        .start("out")
        .awaitTermination();
  }
}
