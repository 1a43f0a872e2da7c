package dev.segue.integration.ordered;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays rows through a query in batches of random sizes, with random restarts, threads and state
 * store.
 */
final class Feed implements AutoCloseable {
  /** The watermark's delay. No drawn row is further out of order. */
  static final String DELAY = "20 seconds";

  /** A time after all drawn rows. */
  static final long END = 1_000_000;

  private final Random random;
  private final Session session;
  private final Map<MemoryStream, Deque<Row>> waiting = new LinkedHashMap<>();

  /** A drawn row, whose key is often one hot key. Its time is in seconds. */
  record Event(int id, @Nullable String key, long time, @Nullable Integer value) {
    static final String SCHEMA = "id int, k string, ts timestamp, v int";

    Row row() {
      return Row.of(id, key, Instant.ofEpochSecond(time), value);
    }
  }

  Feed(long seed) {
    random = new Random(seed);
    session =
        Session.builder()
            .threads(1 + random.nextInt(3))
            .stateStore(seed % 3 == 1 ? "rocksdb" : "memory")
            .build();
  }

  Random random() {
    return random;
  }

  /** Rows in read order, many of which share their time. */
  List<Event> draw(int count, int perSecond) {
    List<Event> events = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      String key =
          random.nextBoolean() ? "hot" : random.nextInt(10) == 0 ? null : "k" + random.nextInt(12);
      events.add(
          new Event(
              id,
              key,
              100 + id / perSecond - random.nextInt(15),
              random.nextInt(8) == 0 ? null : random.nextInt(300)));
    }
    return events;
  }

  /**
   * A stream of some events with a watermark. A last row with the id -1 moves that past them all.
   */
  Dataset<Row> stream(List<Event> events) {
    return stream(
            Event.SCHEMA,
            Stream.concat(events.stream(), Stream.of(new Event(-1, "end", END, 0)))
                .map(Event::row)
                .toList())
        .withWatermark("ts", DELAY);
  }

  Dataset<Row> stream(String schema, List<Row> rows) {
    MemoryStream stream = MemoryStream.create(session, schema);
    waiting.put(stream, new ArrayDeque<>(rows));
    return stream;
  }

  /** Plays all the streams' rows in about ten batches. */
  Harness play(Dataset<Row> query) {
    Harness harness = Harness.harness(query);
    int most = 1 + waiting.values().stream().mapToInt(Deque::size).max().orElseThrow() / 3;
    while (waiting.values().stream().anyMatch(rows -> !rows.isEmpty())) {
      waiting.forEach(
          (stream, rows) -> {
            int count = Math.min(rows.size(), 1 + random.nextInt(random.nextBoolean() ? most : 10));
            stream.addData(Stream.generate(rows::remove).limit(count).toList());
          });
      harness.runBatch();
      if (random.nextInt(4) == 0) {
        harness.restart();
      }
    }
    return harness.runAll();
  }

  /** A row's values with spaces between. */
  static String line(Row row) {
    return line(IntStream.range(0, row.size()).mapToObj(row::get).toArray());
  }

  static String line(@Nullable Object... values) {
    return Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(" "));
  }

  static void expectLines(List<Row> found, List<String> expected) {
    assertThat(found.stream().map(Feed::line).sorted().toList())
        .isNotEmpty()
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Override
  public void close() {
    session.close();
  }
}
