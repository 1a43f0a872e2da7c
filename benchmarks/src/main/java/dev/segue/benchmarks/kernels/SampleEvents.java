package dev.segue.benchmarks.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.json.JsonDecoder;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Seeded rows like those of the main workloads. */
final class SampleEvents {
  static final int ROWS = 32 * Batch.ROWS;
  static final StructType SCHEMA =
      TypeParser.parseSchema(
          "id string, user_id bigint, ts timestamp, country string, amount double, page string");

  private SampleEvents() {}

  /** Distinct keys; those of different seeds do not meet. */
  static byte[][] keys(long seed) {
    return new Random(seed)
        .longs(ROWS)
        .mapToObj(number -> HexFormat.of().toHexDigits(number).getBytes(UTF_8))
        .toArray(byte[][]::new);
  }

  static byte[][] json() {
    Random random = new Random(1);
    Instant start = Instant.parse("2025-01-01T00:00:00Z");
    byte[][] records = new byte[ROWS][];
    for (int row = 0; row < ROWS; row++) {
      int item = random.nextInt(10_000);
      records[row] =
          "{\"id\":\"%016x\",\"user_id\":%s,\"ts\":\"%s\",\"country\":\"%c%c\",\"amount\":%s,\"page\":\"/catalog/section-%s/item-%s\"}"
              .formatted(
                  random.nextLong(),
                  random.nextInt(1_000_000),
                  start.plusMillis(row).plusNanos(1000L * random.nextInt(5_000_000)),
                  'A' + random.nextInt(5),
                  'A' + random.nextInt(10),
                  random.nextInt(10_000) / 100.0,
                  10 + item % 90,
                  10_000 + item)
              .getBytes(UTF_8);
    }
    return records;
  }

  static List<Batch> batches() {
    List<Batch> batches = new ArrayList<>();
    decode(json(), batches::add);
    return batches;
  }

  static void decode(byte[][] records, Consumer<Batch> consumer) {
    JsonDecoder decoder = new JsonDecoder(Projection.all(SCHEMA), TimeFormats.DEFAULT);
    for (byte[] record : records) {
      String problem = decoder.decode(record, 0, record.length);
      if (problem != null) {
        throw new IllegalStateException(problem);
      }
      if (decoder.size() == Batch.ROWS) {
        consumer.accept(decoder.flush());
      }
    }
  }
}
