package dev.segue.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends an event each millisecond, and times each from its {@code send} to the {@code poll} of a
 * consumer that reads committed results. The warm-up starts once the engine has answered.
 */
final class Latency {
  /** Events that wait for the engine to start. */
  private static final int PRIMERS = 100;

  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Pattern ID = Pattern.compile("\"id\":\"(\\w+)\"");

  private final Bench bench;
  private final int firstMeasured;
  private final String table;
  private final List<Input> inputs = new ArrayList<>();

  /** An event, and whether it should come out: it passes the filter and is not a repeat. */
  private record Input(String id, String json, boolean isKept) {}

  Latency(Bench bench) {
    this.bench = bench;
    firstMeasured = PRIMERS + Math.toIntExact(Math.max(1000, bench.scaled(20_000)));
    table = EventSql.withRepeats(0, firstMeasured + Math.max(1000, bench.scaled(30_000)));
  }

  List<Trial> trials() {
    Set<String> seen = new HashSet<>();
    bench
        .database()
        .forEach(
            "SELECT id, %s, amount > 10 FROM %s".formatted(EventSql.JSON, table),
            row ->
                inputs.add(
                    new Input(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3) && seen.add(row.getString(1)))));
    return Stream.of(
            BenchmarkEngine.SEGUE,
            BenchmarkEngine.BASELINE,
            BenchmarkEngine.FLINK,
            BenchmarkEngine.STREAMS)
        .map(engine -> Trial.of(engine, this::perform))
        .toList();
  }

  private void perform(Run run) throws IOException, InterruptedException {
    Topics topics = bench.topics();
    String topic = topics.scratch();
    String results = topics.scratch();
    Process engine = run.withTopic(topic).with("RESULTS", results).start("w3");
    Map<String, Long> arrivals = new HashMap<>();
    long[] sent = new long[inputs.size()];
    try (KafkaProducer<String, String> producer = topics.producer(Duration.ZERO);
        KafkaConsumer<String, String> consumer = topics.consumer(results)) {
      send(producer, topic, 0, PRIMERS, sent);
      receive(consumer, engine, PRIMERS, arrivals);
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(() -> send(producer, topic, PRIMERS, inputs.size(), sent));
      try {
        receive(consumer, engine, inputs.size(), arrivals);
      } finally {
        sending.join();
      }
    }
    double[] millis =
        IntStream.range(firstMeasured, inputs.size())
            .filter(index -> inputs.get(index).isKept())
            .mapToDouble(
                index -> (requireNonNull(arrivals.get(inputs.get(index).id())) - sent[index]) / 1e6)
            .sorted()
            .toArray();
    run.record("p50, ms", millis[millis.length / 2]);
    run.record("p99, ms", millis[millis.length * 99 / 100]);
    String output =
        run.asTable(
            topics.values(results),
            "id: 'VARCHAR', user_id: 'BIGINT', ts: 'TIMESTAMPTZ', country: 'VARCHAR', amount: 'DOUBLE', page: 'VARCHAR'");
    bench.database().requireDistinctRows(EventSql.COLUMNS, output, table + " WHERE amount > 10");
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void send(
      KafkaProducer<String, String> producer, String topic, int from, int to, long[] sent) {
    long due = System.nanoTime();
    for (int index = from; index < to; index++) {
      due += TimeUnit.MILLISECONDS.toNanos(1);
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      sent[index] = System.nanoTime();
      // A record that is not delivered shows as a result that never comes.

      producer.send(
          new ProducerRecord<>(topic, index % Topics.PARTITIONS, null, inputs.get(index).json()));
    }
  }

  /** Notes when results arrive, until all those of the first inputs have. */
  private void receive(
      KafkaConsumer<String, String> consumer,
      Process engine,
      int count,
      Map<String, Long> arrivals) {
    Set<String> awaited =
        inputs.stream()
            .limit(count)
            .filter(Input::isKept)
            .map(Input::id)
            .collect(Collectors.toCollection(HashSet::new));
    awaited.removeAll(arrivals.keySet());
    long lastArrival = System.nanoTime();
    while (!awaited.isEmpty()) {
      ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
      long now = System.nanoTime();
      for (ConsumerRecord<String, String> record : records) {
        Matcher id = ID.matcher(record.value());
        if (id.find() && awaited.remove(id.group(1))) {
          arrivals.put(id.group(1), now);
          lastArrival = now;
        }
      }
      if (!engine.isAlive() || now - lastArrival > PATIENCE.toNanos()) {
        throw new FailedRun(awaited.size() + " results never came");
      }
    }
  }
}
