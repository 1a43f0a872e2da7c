package dev.segue.connectors.kafka.source.fetch;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** A column that comes from a record as Kafka has it, without parsing. */
public enum RecordColumn {
  KEY(Primitive.BINARY),
  VALUE(Primitive.BINARY),
  TOPIC(Primitive.STRING),
  PARTITION(Primitive.INT),
  OFFSET(Primitive.BIGINT),
  TIMESTAMP(Primitive.TIMESTAMP),
  TIMESTAMP_TYPE(Primitive.INT),
  HEADERS(
      new ArrayType(
          StructType.of(new Field("key", Primitive.STRING), new Field("value", Primitive.BINARY))));

  /** The columns of {@code format: raw}, which are Spark's. */
  public static final List<RecordColumn> RAW =
      List.of(KEY, VALUE, TOPIC, PARTITION, OFFSET, TIMESTAMP, TIMESTAMP_TYPE);

  /** The columns that steps may read beyond the schema. */
  public static final List<RecordColumn> METADATA =
      List.of(TOPIC, PARTITION, OFFSET, TIMESTAMP, KEY, HEADERS);

  @SuppressWarnings("ImmutableEnumChecker") // Types are immutable.
  private final DataType type;

  RecordColumn(DataType type) {
    this.type = type;
  }

  public static StructType schemaOf(List<RecordColumn> columns, String prefix) {
    return new StructType(
        columns.stream()
            .map(column -> new Field(prefix + Scalars.spell(column), column.type))
            .toList());
  }

  /**
   * How many of some fields come before the metadata, which lacks any name that one of them has.
   */
  static int countBeforeMetadata(StructType all) {
    List<Field> metadata = schemaOf(METADATA, "_").fields();
    int count = all.size();
    for (int index = metadata.size() - 1; index >= 0 && count > 0; index--) {
      count -= all.fields().get(count - 1).equals(metadata.get(index)) ? 1 : 0;
    }
    return count;
  }

  /** The column of a name, with or without the underscore of metadata. */
  static RecordColumn named(String name) {
    String bare = name.startsWith("_") ? name.substring(1) : name;
    return Arrays.stream(values())
        .filter(column -> Scalars.spell(column).equals(bare))
        .findFirst()
        .orElseThrow(
            () ->
                new SegueException(
                    "the checkpoint has the column `"
                        + name
                        + "` for this stream, which `format: raw` does not give. Change `format` back."));
  }

  /** This column of some records, which are all of one partition. */
  Vector of(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, TopicPartition partition) {
    return switch (this) {
      case TOPIC -> Vectors.constant(type, partition.topic(), records.size());
      case PARTITION -> Vectors.constant(type, partition.partition(), records.size());
      case KEY, VALUE -> bytes(records);
      case HEADERS -> headers(records);
      case OFFSET, TIMESTAMP, TIMESTAMP_TYPE ->
          new LongVector(type, records.size(), numbers(records), null);
    };
  }

  long[] numbers(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    long[] numbers = new long[records.size()];
    for (int row = 0; row < numbers.length; row++) {
      ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(row);
      numbers[row] =
          this == OFFSET
              ? record.offset()
              : this == TIMESTAMP ? record.timestamp() * 1000 : record.timestampType().id;
    }
    return numbers;
  }

  /** As in Spark, a record with no headers has null. */
  private Vector headers(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    StructType entry = (StructType) ((ArrayType) type).element();
    VectorBuilder column = VectorBuilder.of(type, records.size());
    for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
      List<StructValue> headers =
          Arrays.stream(record.headers().toArray())
              .map(header -> new StructValue(entry, Arrays.asList(header.key(), header.value())))
              .toList();
      column.appendValue(headers.isEmpty() ? null : headers);
    }
    return column.build();
  }

  private Vector bytes(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
    long size = 0;
    for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
      size += Math.max(0, this == KEY ? record.serializedKeySize() : record.serializedValueSize());
    }
    BytesBuilder column = new BytesBuilder(type, records.size(), Math.toIntExact(size));
    for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
      ByteBuffer bytes = this == KEY ? record.key() : record.value();
      if (bytes == null) {
        column.appendNull();
      } else {
        column.append(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
      }
    }
    return column.build();
  }
}
