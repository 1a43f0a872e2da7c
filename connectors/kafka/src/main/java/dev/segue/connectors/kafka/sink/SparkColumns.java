package dev.segue.connectors.kafka.sink;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import org.jspecify.annotations.Nullable;

/**
 * The columns by which Spark's sink addresses a record. As there, their names are in lower case.
 *
 * @param topic a column's index, or -1 if there is none; likewise the others
 */
record SparkColumns(int topic, int partition, int headers) {
  static final SparkColumns NONE = new SparkColumns(-1, -1, -1);

  private static final DataType HEADERS =
      new ArrayType(
          StructType.of(new Field("key", Primitive.STRING), new Field("value", Primitive.BINARY)));

  /** Finds the columns. The option {@code topic} wins over the column. */
  static SparkColumns of(StructType schema, @Nullable String topicOption) {
    int topic = topicOption == null ? find(schema, "topic", Primitive.STRING) : -1;
    if (topicOption == null && topic < 0) {
      throw new SegueException("the option `topic` is required, since there is no column `topic`.")
          .withNote("Columns: " + String.join(", ", schema.names()));
    }
    return new SparkColumns(
        topic, find(schema, "partition", Primitive.INT), find(schema, "headers", HEADERS));
  }

  String topic(Batch batch, int row) {
    if (batch.column(topic) instanceof BytesVector names && !names.isNull(row)) {
      return names.string(row);
    }
    throw new SegueException(
        "a row's `topic` is null. Give it one with `coalesce`, or filter such rows out.");
  }

  /** The row's partition, or null to leave the choice to the producer. */
  @Nullable Integer partition(Batch batch, int row) {
    return partition >= 0
            && batch.column(partition) instanceof LongVector numbers
            && !numbers.isNull(row)
        ? Integer.valueOf((int) numbers.values()[row])
        : null;
  }

  private static int find(StructType schema, String name, DataType expected) {
    int index = schema.names().indexOf(name);
    if (index >= 0 && !schema.type(index).toString().equalsIgnoreCase(expected.toString())) {
      throw new SegueException(
          "the column `"
              + name
              + "` must be "
              + expected
              + ", but it is "
              + schema.type(index)
              + ". Cast it, or drop it.");
    }
    return index;
  }
}
