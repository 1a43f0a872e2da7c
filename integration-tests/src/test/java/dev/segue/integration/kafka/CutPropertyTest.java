package dev.segue.integration.kafka;

import static dev.segue.integration.kafka.Events.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever prefix of each partition an archive holds, windowed counts equal the batch answer and
 * nothing is late. {@code -Dsegue.cuts=N} sets how many archives are drawn, and {@code
 * -Dsegue.seed=N} the first.
 */
class CutPropertyTest {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private static final int DRAWS = Integer.getInteger("segue.cuts", 12);
  private static final long SEED = Long.getLong("segue.seed", 0);
  private static final int KILLED_ONE_IN = 4;
  private static final int PARTITIONS = 3;
  private static final long DAY = 86_400;
  private static final List<String> STARTS =
      List.of(
          "startingOffsets: afterHistory", "startingTimestamp: $cut", "startingOffsets: earliest");

  @TempDir Path folder;
  private final String topic = KAFKA.createTopic("orders", PARTITIONS);
  private final List<List<Order>> partitions = new ArrayList<>();
  private final int[] archived = new int[PARTITIONS];
  private Random random;

  /** An order, sent at one second and stamped with another. */
  private record Order(int id, long sent, long second) {
    String json() {
      return Events.json(id, second);
    }
  }

  static LongStream seeds() {
    return LongStream.range(SEED, SEED + DRAWS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void windowedCountsEqualTheBatchAnswer(long seed) throws Exception {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    boolean repeats = random.nextBoolean();
    drawOrders(repeats);
    String format = seed % 2 == 0 ? "parquet" : "json";
    writeArchive(format);
    List<Path> jobs = new ArrayList<>();
    for (String start : STARTS) {
      jobs.add(writeJob(jobs.size(), format, start, repeats || random.nextBoolean()));
    }

    try (KafkaProducer<byte[], byte[]> producer = KAFKA.transactionalProducer()) {
      fillTopic(producer);
      if (seed % KILLED_ONE_IN == 0) {
        Path job = jobs.get((int) (seed / KILLED_ONE_IN % jobs.size()));
        for (SeamRun.Moment moment : List.of(SeamRun.Moment.SEARCH, SeamRun.Moment.SEAM)) {
          try (JavaProcess run =
              new JavaProcess(folder, SeamRun.class, job.toString(), moment.name())) {
            run.expect(CrashingRun.HALTED);
          }
        }
      }
      for (Path job : jobs) {
        SeamRun.run(job, RunOptions.builder(), TestHooks.NONE);
      }
      producer.commitTransaction();
    }
    int sent = partitions.stream().mapToInt(List::size).sum();
    await().until(() -> KAFKA.records(topic).size() == sent);

    for (Path job : jobs) {
      QueryStatus status = SeamRun.run(job, RunOptions.builder().finish(true), TestHooks.NONE);
      String description = Files.readString(job);
      assertThat(counts(job.resolveSibling("out"))).as(description).isEqualTo(batchAnswer());
      assertThat(status.lateRows()).as(description).isZero();
    }
  }

  /** One draw in six is too long to be read whole. It is misdated only where it is archived. */
  private void drawOrders(boolean repeats) {
    boolean isLong = random.nextInt(6) == 0;
    int orders = isLong ? 75_000 : 300 + random.nextInt(3000);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      partitions.add(new ArrayList<>());
    }
    for (int id = 0; id < orders; id++) {
      List<Order> partition = partitions.get(random.nextInt(PARTITIONS));
      partition.add(new Order(id, 4L * id, 4L * id - random.nextInt(30)));
      if (repeats && random.nextInt(100) == 0) {
        int from = Math.max(0, partition.size() - 1 - random.nextInt(isLong ? 3 : 200));
        partition.addAll(
            List.copyOf(
                partition.subList(
                    from, from + 1 + random.nextInt(Math.min(20, partition.size() - from)))));
      }
    }
    for (int partition = 0; partition < PARTITIONS; partition++) {
      int size = partitions.get(partition).size();
      archived[partition] =
          switch (random.nextInt(6)) {
            case 0 -> partition == 0 ? 1 : 0;
            case 1 -> size;
            default -> 1 + random.nextInt(size);
          };
    }
    List<Order> first = partitions.get(0);
    Order right = first.get(random.nextInt(isLong ? archived[0] : first.size()));
    long shift = (random.nextInt(3) - 1) * 10 * DAY;
    Order misdated = new Order(right.id(), right.sent(), right.second() + shift);
    first.replaceAll(order -> order.equals(right) ? misdated : order);
  }

  private void writeArchive(String format) throws IOException, SQLException {
    Path archive = Files.createDirectory(folder.resolve("archive"));
    for (int partition = 0; partition < PARTITIONS; partition++) {
      int perFile = 1 + archived[partition] / (1 + random.nextInt(4));
      for (int from = 0; from < archived[partition]; from += perFile) {
        List<Order> orders =
            partitions.get(partition).subList(from, Math.min(archived[partition], from + perFile));
        Path text = archive.resolve(partition + "-" + from + ".json");
        Files.write(text, orders.stream().map(Order::json).toList());
        if (format.equals("parquet")) {
          try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
              Statement statement = duck.createStatement()) {
            statement.execute(
                "copy (from read_json('%s', columns = {id: int, ts: timestamp})) to '%s' (row_group_size 2048)"
                    .formatted(text, archive.resolve(partition + "-" + from + ".parquet")));
          }
          Files.delete(text);
        }
      }
    }
  }

  /**
   * It leaves a transaction open, which in about half the partitions hides all or part of the tail.
   */
  private void fillTopic(KafkaProducer<byte[], byte[]> producer) {
    List<ProducerRecord<byte[], byte[]>> pending = new ArrayList<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
      for (Order order : partitions.get(partition)) {
        records.add(record(partition, order));
      }
      int visible =
          switch (random.nextInt(4)) {
            case 0 -> archived[partition];
            case 1 -> random.nextInt(archived[partition], records.size() + 1);
            default -> records.size();
          };
      int aborted = random.nextBoolean() ? archived[partition] : random.nextInt(visible + 1);
      KAFKA.send(records.subList(0, aborted));
      producer.beginTransaction();
      producer.send(record(partition, new Order(-1, 0, 0)));
      producer.flush();
      producer.abortTransaction();
      KAFKA.send(records.subList(aborted, visible));
      pending.addAll(records.subList(visible, records.size()));
    }
    int sent = partitions.stream().mapToInt(List::size).sum() - pending.size();
    await().until(() -> KAFKA.records(topic).size() == sent);
    producer.beginTransaction();
    pending.forEach(producer::send);
    producer.flush();
  }

  private ProducerRecord<byte[], byte[]> record(int partition, Order order) {
    return new ProducerRecord<>(
        topic,
        partition,
        START.plusSeconds(order.sent()).toEpochMilli(),
        null,
        order.json().getBytes(UTF_8));
  }

  private Path writeJob(int number, String format, String start, boolean deduplicates)
      throws IOException {
    int orders = partitions.stream().mapToInt(List::size).sum();
    String job =
        """
        from:
          followedBy:
            - name: history
              %s: {path: ../archive, schema: "id int, ts timestamp", maxFilesPerTrigger: 2}
              export: {cut: max(ts) - interval 10 minutes}
            - name: live
              kafka: {bootstrapServers: "%s", topic: %s, maxOffsetsPerTrigger: %d, %s}
        steps:
          - watermark: {column: ts, delay: 1 minute}
          %s
          - aggregate: {groupBy: ["window(ts, '5 minutes')"], compute: {n: count(*)}}
          - select: [unix_timestamp(window.start) as second, n]
        to: {json: {path: out}}
        checkpoint: checkpoint
        trigger: availableNow
        """
            .formatted(
                format,
                KAFKA.bootstrapServers(),
                topic,
                orders / (1 + random.nextInt(10)),
                start,
                deduplicates ? "- dropDuplicatesWithinWatermark: {keys: [id]}" : "");
    return Files.writeString(
        Files.createDirectory(folder.resolve("job-" + number)).resolve("job.yaml"), job);
  }

  private Map<Long, Long> batchAnswer() {
    Set<Order> distinct = new HashSet<>();
    partitions.forEach(distinct::addAll);
    Map<Long, Long> counts = new TreeMap<>();
    for (Order order : distinct) {
      long second = START.getEpochSecond() + order.second();
      counts.merge(second - second % 300, 1L, Long::sum);
    }
    return counts;
  }

  private static Map<Long, Long> counts(Path out) throws SQLException {
    Map<Long, Long> counts = new TreeMap<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery("select second, n from '" + out + "/*.json'")) {
      while (rows.next()) {
        assertThat(counts.put(rows.getLong(1), rows.getLong(2))).as("a window, again").isNull();
      }
    }
    return counts;
  }
}
