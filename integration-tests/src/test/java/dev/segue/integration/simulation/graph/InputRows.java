package dev.segue.integration.simulation.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of one input file.
 *
 * @param malformed how many records that cannot be parsed follow the events
 */
record InputRows(List<Event> events, int malformed) {
  static final String SCHEMA = "id int, ts timestamp, key string, value int, note string";

  /** Some events up to a time. Ids repeat, some times lie far back, and a few are null. */
  static InputRows draw(Random random, long now, int mostRows, boolean mayBeMalformed) {
    List<Event> events = new ArrayList<>();
    for (int left = 1 + random.nextInt(mostRows); left > 0; left--) {
      Long time =
          random.nextInt(20) == 0
              ? null
              : Long.valueOf(now - random.nextInt(random.nextInt(4) == 0 ? 60 : 15));
      events.add(
          new Event(
              random.nextInt(2 * mostRows),
              time,
              "k" + random.nextInt(2 + mostRows / 20),
              random.nextInt(100),
              "read"));
    }
    return new InputRows(events, mayBeMalformed && random.nextInt(4) == 0 ? 1 : 0);
  }

  LongStream times() {
    return events.stream().map(Event::time).filter(Objects::nonNull).mapToLong(Long::longValue);
  }

  byte[] json() {
    StringBuilder text = new StringBuilder();
    for (Event event : events) {
      String time = event.time() == null ? null : "\"" + Instant.ofEpochSecond(event.time()) + "\"";
      text.append(
          "{\"id\": %s, \"ts\": %s, \"key\": \"%s\", \"value\": %s, \"note\": \"%s\"}\n"
              .formatted(event.id(), time, event.key(), event.value(), event.note()));
    }
    return (text + "{\"id\": \"not a number\"}\n".repeat(malformed)).getBytes(UTF_8);
  }

  byte[] parquet() {
    StructType schema = TypeParser.parseSchema(SCHEMA);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Event event : events) {
      Instant time = event.time() == null ? null : Instant.ofEpochSecond(event.time());
      rows.add(Arrays.asList(event.id(), time, event.key(), event.value(), event.note()));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BatchWriter writer = new ParquetFileEncoder(Compression.SNAPPY).open(bytes, schema)) {
      writer.write(Batch.of(schema, rows));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
