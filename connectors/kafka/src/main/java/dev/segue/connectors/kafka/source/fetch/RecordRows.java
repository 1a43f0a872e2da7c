package dev.segue.connectors.kafka.source.fetch;

import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.source.value.RecordValueDecoder;
import dev.segue.connectors.kafka.source.value.ValueFormat;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Turns the records of one partition after another into batches. */
final class RecordRows {
  private static final int MOST_BATCH_BYTES = 8 << 20;

  private final Projection projection;
  private final ReadProblems problems;
  private final BatchConsumer out;
  private final @Nullable RecordValueDecoder decoder;

  /** The used columns that do not come from the decoder, by position. */
  private final Map<Integer, RecordColumn> recordColumns = new HashMap<>();

  private final List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = new ArrayList<>();
  private TopicPartition partition;
  private int bytes;

  RecordRows(
      ValueFormat format,
      Projection projection,
      TopicPartition first,
      Resources resources,
      ReadProblems problems,
      BatchConsumer out) {
    this.projection = projection;
    this.problems = problems;
    this.out = out;
    this.partition = first;
    StructType all = projection.schema();
    int width = RecordColumn.countBeforeMetadata(all);
    Set<Integer> decoded = new HashSet<>(projection.used());
    decoded.removeIf(column -> column >= width);
    decoder =
        format.decoder(
            new Projection(new StructType(all.fields().subList(0, width)), decoded, false),
            resources);
    for (int column : projection.used()) {
      if (decoder == null || column >= width) {
        recordColumns.put(column, RecordColumn.named(all.name(column)));
      }
    }
  }

  /** Moves on to another partition, after a flush. */
  void start(TopicPartition next) {
    partition = next;
  }

  /** Adds a record's rows, if it has any, and returns the record's size. */
  int add(ConsumerRecord<ByteBuffer, ByteBuffer> record) throws IOException {
    int size = Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    int rows = decoder == null ? 1 : decode(decoder, record) ? decoder.addedRows() : 0;
    if (rows > 0) {
      for (int row = 0; row < rows; row++) {
        records.add(record);
      }
      bytes += size;
      if (records.size() >= Batch.ROWS || bytes > MOST_BATCH_BYTES) {
        flush();
      }
    }
    return size;
  }

  void flush() throws IOException {
    int size = records.size();
    if (size == 0) {
      return;
    }
    Batch decoded = decoder == null ? new Batch(List.of(), size) : decoder.flush();
    List<Vector> columns = new ArrayList<>(decoded.columns());
    for (int column = columns.size(); column < projection.schema().size(); column++) {
      RecordColumn source = recordColumns.get(column);
      columns.add(source == null ? new NullVector(size) : source.of(records, partition));
    }
    long[] positions = projection.positions() ? RecordColumn.OFFSET.numbers(records) : null;
    records.clear();
    bytes = 0;
    out.accept(
        new Batch(
            columns, size, new Origin(Lanes.of(partition), "offset", positions), decoded.kinds()));
  }

  /** A tombstone has no row. */
  private boolean decode(RecordValueDecoder values, ConsumerRecord<ByteBuffer, ByteBuffer> record)
      throws IOException {
    ByteBuffer value = record.value();
    if (value == null) {
      return false;
    }
    int start = value.arrayOffset() + value.position();

    String problem;
    try {
      problem = values.decode(record.headers(), value.array(), start, value.remaining());
    } catch (SegueException e) {
      throw e.isFatal() ? e.within(place(record)) : e;
    }
    if (problem != null) {
      problems.malformed(
          place(record),
          values.show(Arrays.copyOfRange(value.array(), start, start + value.remaining())),
          problem,
          "Change `format` or `schema` so that it can be read");
      return false;
    }
    List<String> unknown = values.takeUnknownFields();
    if (!unknown.isEmpty()) {
      unknown.forEach(field -> problems.unknownField(field, place(record)));
    }
    return true;
  }

  private String place(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return Lanes.of(partition) + ", offset " + record.offset();
  }
}
