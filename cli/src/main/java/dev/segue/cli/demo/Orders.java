package dev.segue.cli.demo;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.json.JsonEncoder;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The demo's data: one order a millisecond. The topic starts before the files end, as a real one
 * does.
 */
final class Orders {
  static final int HISTORY = 4_000_000;
  static final int FILES = 8;
  static final int OVERLAP = 120_000;
  static final int TOTAL = HISTORY + 500_000;
  static final int PARTITIONS = 4;
  static final StructType SCHEMA =
      TypeParser.parseSchema("id bigint, ts timestamp, country string, amount double");

  private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "IN", "JP", "NG", "US");

  /** The last order is from a moment ago. */
  private final long firstMillis = System.currentTimeMillis() - TOTAL;

  void writeHistory(Path folder) throws IOException {
    Files.createDirectories(folder);
    int rowsPerFile = HISTORY / FILES;
    for (int file = 0; file < FILES; file++) {
      int end = (file + 1) * rowsPerFile;
      try (BatchWriter writer =
          new ParquetFileEncoder(Compression.SNAPPY)
              .open(Files.newOutputStream(folder.resolve("part-" + file + ".parquet")), SCHEMA)) {
        for (int id = file * rowsPerFile; id < end; id += Batch.ROWS) {
          writer.write(batch(id, Math.min(end, id + Batch.ROWS)));
        }
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The audit later counts the records that arrived.
  void writeTopic(KafkaConnection connection, String topic) throws IOException {
    JsonEncoder json = new JsonEncoder(SCHEMA);
    ByteWriter text = new ByteWriter(256);
    // Sends to a topic that is only just made are retried, and must stay in order.
    Map<String, String> settings =
        Map.of(
            "batch.size",
            "262144",
            "linger.ms",
            "20",
            "max.in.flight.requests.per.connection",
            "1");
    try (KafkaProducer<byte[], byte[]> producer =
        connection.client(
            settings,
            all ->
                new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()))) {
      for (int from = HISTORY - OVERLAP; from < TOTAL; from += Batch.ROWS) {
        Batch batch = batch(from, Math.min(TOTAL, from + Batch.ROWS));
        for (int row = 0; row < batch.size(); row++) {
          text.resize(0);
          json.write(batch, row, text);
          producer.send(
              new ProducerRecord<>(
                  topic, row % PARTITIONS, firstMillis + from + row, null, text.toByteArray()));
        }
      }
    } catch (KafkaException e) {
      throw connection.explain("fill topic `" + topic + "`", e);
    }
  }

  private Batch batch(int from, int to) {
    int size = to - from;
    long[] ids = new long[size];
    long[] micros = new long[size];
    int[] countries = new int[size];
    double[] amounts = new double[size];
    for (int row = 0; row < size; row++) {
      long id = (long) from + row;
      ids[row] = id;
      micros[row] = (firstMillis + id) * 1000;
      countries[row] = (int) (id % COUNTRIES.size());
      amounts[row] = (double) (id * 7919 % 10_000) / 100;
    }
    return new Batch(
        List.of(
            new LongVector(Primitive.BIGINT, size, ids, null),
            new LongVector(Primitive.TIMESTAMP, size, micros, null),
            Vectors.of(Primitive.STRING, COUNTRIES).select(countries, size),
            new DoubleVector(Primitive.DOUBLE, size, amounts, null)),
        size);
  }
}
