package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Runs a job on two threads, and lets the parts of its first two commits happen one by one, in a
 * given order. The others are held back. Once the query can go no further, the JVM halts.
 */
public final class OrderedCommitRun implements ProducerInterceptor<byte[], byte[]> {
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  /** A wait for Kafka has a time limit, so it is neither of these. */
  private static final Set<Thread.State> HELD = Set.of(Thread.State.WAITING, Thread.State.BLOCKED);

  private static final CompletableFuture<Thread> QUERY_THREAD = new CompletableFuture<>();
  private static final CompletableFuture<Void> FIRST_SEND = new CompletableFuture<>();
  private static final AtomicInteger PREPARED = new AtomicInteger();
  private static final Map<Part, Gate> GATES = new ConcurrentHashMap<>();

  private enum Part {
    /** The changelog is written out and synced. */
    STATE,
    PREPARED,
    /** The broker has the records of the open transaction. */
    RECORDS,
    /** The next batch has read its rows, and starts its changelog. */
    NEXT_READ,
    /** It also logs the first batch as committed. */
    NEXT_PREPARED,
    NEXT_RECORDS,
    /** An entry with no prepared batch, after a transaction's commit. */
    COMMITTED
  }

  private record Gate(CompletableFuture<Void> opened, CompletableFuture<Void> passed) {}

  private interface Call<T> {
    T run() throws IOException;
  }

  /** Takes the job file, the order, and the servers, topic and value of the next batch's row. */
  public static void main(String[] arguments) {
    try {
      CrashingRun.start(
          arguments[0],
          RunOptions.builder().threads(2).build(),
          gatedStorage(),
          new QueryObserver() {
            @Override
            public void started(RunningQuery query) {
              QUERY_THREAD.complete(Thread.currentThread());
            }
          });
      expect(FIRST_SEND);
      send(arguments[2], arguments[3], arguments[4]);
      for (String name : arguments[1].split(" ", -1)) {
        Gate gate = gate(Part.valueOf(name));
        gate.opened().complete(null);
        expect(gate.passed());
      }
      await().atMost(PATIENCE).until(() -> HELD.contains(QUERY_THREAD.join().getState()));
      Runtime.getRuntime().halt(CrashingRun.HALTED);
    } catch (Exception e) {
      System.out.println("`" + arguments[1] + "` did not happen: " + e);
      Runtime.getRuntime().halt(1);
    }
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    FIRST_SEND.complete(null);
    recordsGate().opened().join();
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata written, Exception failure) {
    recordsGate().passed().complete(null);
  }

  @Override
  public void configure(Map<String, ?> properties) {}

  @Override
  public void close() {}

  private static Gate gate(Part part) {
    return GATES.computeIfAbsent(
        part, unused -> new Gate(new CompletableFuture<>(), new CompletableFuture<>()));
  }

  private static Gate recordsGate() {
    return gate(gate(Part.NEXT_READ).passed().isDone() ? Part.NEXT_RECORDS : Part.RECORDS);
  }

  private static void expect(CompletableFuture<Void> event) throws Exception {
    event.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private static void send(String servers, String topic, String value) throws Exception {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>(topic, value)).get();
    }
  }

  private static <T> T inTurn(Part part, Call<T> call) throws IOException {
    gate(part).opened().join();
    T result = call.run();
    gate(part).passed().complete(null);
    return result;
  }

  private static Storage gatedStorage() {
    Storage disk = new LocalStorage();
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (self, method, values) -> {
              try {
                return switch (QUERY_THREAD.isDone() ? method.getName() : "") {
                  case "create", "createUncached" -> create(disk, (String) values[0]);
                  case "createExclusive" -> log(disk, (String) values[0], (byte[]) values[1]);
                  default -> method.invoke(disk, values);
                };
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static OutputStream create(Storage disk, String path) throws IOException {
    if (FIRST_SEND.isDone()) {
      return inTurn(Part.NEXT_READ, () -> disk.create(path));
    }
    OutputStream file = disk.create(path);
    return new FilterOutputStream(file) {
      @Override
      public void close() throws IOException {
        inTurn(
            Part.STATE,
            () -> {
              file.close();
              return path;
            });
      }
    };
  }

  private static boolean log(Storage disk, String path, byte[] entry) throws IOException {
    Call<Boolean> create = () -> disk.createExclusive(path, entry);
    if (new String(entry, UTF_8).contains("\"prepared\":{")) {
      return inTurn(PREPARED.getAndIncrement() == 0 ? Part.PREPARED : Part.NEXT_PREPARED, create);
    }
    return PREPARED.get() == 0 ? create.run() : inTurn(Part.COMMITTED, create);
  }
}
