package dev.segue.connectors.kafka.sink;

import dev.segue.formats.json.JsonEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns rows into records. */
final class RecordEncoder {
  /** Takes one record. */
  interface Receiver {
    void accept(
        String topic,
        @Nullable Integer partition,
        byte @Nullable [] key,
        byte @Nullable [] value,
        @Nullable List<Header> headers)
        throws IOException;
  }

  private final @Nullable String topic;
  private final SparkColumns columns;
  private final @Nullable Function<Batch, Vector> keys;
  private final @Nullable JsonEncoder json;
  private final int valueColumn;
  private final boolean takesChanges;
  private final ByteWriter text = new ByteWriter(1024);

  RecordEncoder(KafkaSinkOptions options, SinkContext context) {
    StructType schema = context.schema();
    boolean raw = options.format() != KafkaSinkOptions.Format.JSON;
    topic = options.topic();
    json = raw ? null : new JsonEncoder(schema);
    valueColumn = raw ? valueColumn(schema) : -1;
    columns =
        options.format() == KafkaSinkOptions.Format.SPARK
            ? SparkColumns.of(schema, topic)
            : SparkColumns.NONE;
    Expression key = options.key();
    if (key == null && raw && schema.find("key") >= 0) {
      key = new Expression.ColumnReference("key");
    }
    takesChanges = context.changeKey().isPresent();
    if (takesChanges) {
      key = ChangeKeys.recordKey(key, columns, context);
    }
    keys = key == null ? null : compileKey(key, context);
  }

  void encode(Batch batch, Receiver receiver) throws IOException {
    Vector keyColumn = keys == null ? null : keys.apply(batch);
    for (int row = 0; row < batch.size(); row++) {
      byte[] key = keyColumn == null ? null : bytes(keyColumn, row);
      Integer partition = columns.partition(batch, row);
      receiver.accept(
          topic(batch, row),
          // The producer would spread the changes of a null key, and so lose their order.
          takesChanges && key == null && partition == null ? Integer.valueOf(0) : partition,
          key,
          batch.isDelete(row) ? null : value(batch, row),
          columns.headers(batch, row));
    }
  }

  String topic(Batch batch, int row) {
    return topic == null ? columns.topic(batch, row) : topic;
  }

  private byte @Nullable [] value(Batch batch, int row) {
    if (json == null) {
      return bytes(batch.column(valueColumn), row);
    }
    text.resize(0);
    json.write(batch, row, text);
    return text.toByteArray();
  }

  static byte @Nullable [] bytes(Vector column, int row) {
    return column instanceof BytesVector bytes && !bytes.isNull(row) ? bytes.copyBytes(row) : null;
  }

  private static int valueColumn(StructType schema) {
    int index = schema.find("value");
    if (index < 0) {
      throw new SegueException(
              "this sink needs a column `value`. Add one, or set `format: json` to write whole rows.")
          .withNote("Columns: " + String.join(", ", schema.names()));
    }
    if (!isBytes(schema.type(index))) {
      throw new SegueException(
          "this sink needs `value` to be string or binary, but it is "
              + schema.type(index)
              + ". Cast it, or use `format: json`.");
    }
    return index;
  }

  /** Text and bytes go as they are, and anything else as its text. */
  private static Function<Batch, Vector> compileKey(Expression key, SinkContext context) {
    try {
      Kernel computed = context.compile(key);
      return isBytes(computed.type())
          ? computed::evaluate
          : context.compile(new Expression.Cast(key, Primitive.STRING, false))::evaluate;
    } catch (SegueException e) {
      throw e.within("key");
    }
  }

  private static boolean isBytes(DataType type) {
    return type == Primitive.STRING || type == Primitive.BINARY || type == Primitive.VOID;
  }
}
