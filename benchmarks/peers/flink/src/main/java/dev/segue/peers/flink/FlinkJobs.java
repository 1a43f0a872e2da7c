package dev.segue.peers.flink;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

/** The workloads on Flink: two slots in one JVM, with state on the heap. */
public final class FlinkJobs {
  private static final Duration DELAY = Duration.ofMinutes(10);
  private static final String BROKER = System.getenv("BENCHMARK_BROKER");
  private static final String TOPIC = System.getenv("BENCHMARK_TOPIC");

  private final StreamExecutionEnvironment flink;

  private FlinkJobs(Configuration settings) {
    flink = StreamExecutionEnvironment.createLocalEnvironment(2, settings);
  }

  public static void main(String[] arguments) throws Exception {
    String job = arguments[0];
    FlinkJobs jobs = new FlinkJobs(settingsFor(job));
    switch (job) {
      case "w1" -> jobs.historyThenLive();
      case "w2" -> jobs.windows();
      case "w3" -> jobs.topicToTopic();
      case "w4" -> jobs.smallFile();
      case "nexmark" -> jobs.nexmark();
      default -> throw new IllegalArgumentException(job);
    }
    jobs.flink.execute(job);
    // Waiting for the cluster to shut down would count against Flink.
    System.exit(0);
  }

  private static Configuration settingsFor(String job) {
    Configuration settings = new Configuration();
    List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "rest.address",
            "rest.bind-address",
            "taskmanager.bind-host",
            "taskmanager.host")
        .forEach(address -> settings.setString(address, "127.0.0.1"));
    settings.setString("state.backend.type", "hashmap");
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("restart-strategy.type", "none");
    settings.setString("execution.checkpointing.dir", ParquetFiles.path("checkpoint").toString());
    settings.setString("execution.checkpointing.interval", "10s");
    if (job.equals("w3")) {
      // Results become visible at checkpoints.
      settings.setString("execution.checkpointing.interval", "100ms");
      settings.setString("execution.buffer-timeout.interval", "1ms");
    } else if (job.equals("nexmark")) {
      NexmarkSql.SETTINGS.forEach(settings::setString);
    }
    return settings;
  }

  private void historyThenLive() {
    FileSource<RowData> history = ParquetFiles.source(ParquetFiles.INPUT, EventRows.COLUMNS);
    deduplicate(read(HybridSource.builder(history).addSource(wholeTopic()).build(), DELAY))
        .sinkTo(ParquetFiles.sink(EventRows.COLUMNS));
  }

  private void windows() {
    MinuteTotals.of(read(wholeTopic(), Duration.ofSeconds(10)).filter(EventRows::isLarge))
        .sinkTo(ParquetFiles.sink(MinuteTotals.COLUMNS));
  }

  private void topicToTopic() {
    String results = System.getenv("BENCHMARK_RESULTS");
    KafkaSink<RowData> sink =
        KafkaSink.<RowData>builder()
            .setBootstrapServers(BROKER)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.<RowData>builder()
                    .setTopic(results)
                    .setValueSerializationSchema(new EventRows.Writer())
                    .build())
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(results)
            .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
            .setProperty("transaction.timeout.ms", "60000")
            .setProperty("linger.ms", "0")
            .build();
    deduplicate(read(topic().build(), DELAY).filter(EventRows::isLarge)).sinkTo(sink);
  }

  private void smallFile() {
    FileSource<String> lines =
        FileSource.forRecordStreamFormat(
                new TextLineInputFormat(), ParquetFiles.path(ParquetFiles.INPUT))
            .build();
    DataStream<RowData> events =
        flink
            .fromSource(lines, WatermarkStrategy.noWatermarks(), "lines")
            .map(line -> EventRows.parse(line.getBytes(StandardCharsets.UTF_8)), EventRows.TYPE)
            .assignTimestampsAndWatermarks(trailingBy(DELAY));
    deduplicate(events).sinkTo(ParquetFiles.sink(EventRows.COLUMNS));
  }

  private void nexmark() {
    String key = System.getenv("BENCHMARK_KEY");
    NexmarkSql.attach(
        flink,
        System.getenv("BENCHMARK_QUERY"),
        key.isEmpty() ? List.of() : List.of(key.split(",")));
  }

  private DataStream<RowData> read(Source<RowData, ?, ?> source, Duration delay) {
    return flink.fromSource(source, trailingBy(delay), "events", EventRows.TYPE);
  }

  private static WatermarkStrategy<RowData> trailingBy(Duration delay) {
    return WatermarkStrategy.<RowData>forBoundedOutOfOrderness(delay)
        .withTimestampAssigner((row, previous) -> EventRows.millis(row));
  }

  private static KafkaSourceBuilder<RowData> topic() {
    return KafkaSource.<RowData>builder()
        .setBootstrapServers(BROKER)
        .setTopics(TOPIC)
        .setValueOnlyDeserializer(new EventRows.Parser())
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setProperty("receive.buffer.bytes", "-1")
        .setProperty("max.poll.records", "10000");
  }

  private static KafkaSource<RowData> wholeTopic() {
    return topic().setBounded(OffsetsInitializer.latest()).build();
  }

  private static DataStream<RowData> deduplicate(DataStream<RowData> events) {
    return events.keyBy(EventRows::id, Types.STRING).process(new FirstOfKey(DELAY), EventRows.TYPE);
  }
}
