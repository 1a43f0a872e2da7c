package dev.segue.connectors.kafka.sink;

import dev.segue.connectors.kafka.registry.SchemaType;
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
  private final @Nullable RecordValueEncoder values;
  private final @Nullable HeaderEncoder headers;
  private final int valueColumn;
  private final boolean takesChanges;

  RecordEncoder(KafkaSinkOptions options, SinkContext context) {
    StructType schema = context.schema();
    SchemaType type = options.format().schemaType();
    boolean raw = type == null;
    topic = options.topic();
    values = type == null ? null : new RecordValueEncoder(options, type, context);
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
    Expression entries =
        options.headers() == null && columns.headers() >= 0
            ? new Expression.ColumnReference("headers")
            : options.headers();
    headers = entries == null ? null : new HeaderEncoder(entries, context);
  }

  /** Throws unless the rows fit their schema. It writes nothing. */
  void check() throws IOException {
    if (values != null) {
      values.check();
    }
  }

  /** Gets ready to encode. */
  void start() throws IOException {
    if (values != null) {
      values.start();
    }
  }

  void encode(Batch batch, Receiver receiver) throws IOException {
    Vector keyColumn = keys == null ? null : keys.apply(batch);
    Vector headerColumn = headers == null ? null : headers.evaluate(batch);
    for (int row = 0; row < batch.size(); row++) {
      byte[] key = keyColumn == null ? null : bytes(keyColumn, row);
      Integer partition = columns.partition(batch, row);
      receiver.accept(
          topic(batch, row),
          // The producer would spread the changes of a null key, and so lose their order.
          takesChanges && key == null && partition == null ? Integer.valueOf(0) : partition,
          key,
          batch.isDelete(row) ? null : value(batch, row),
          headerColumn == null ? null : HeaderEncoder.headersOf(headerColumn, row));
    }
  }

  String topic(Batch batch, int row) {
    return topic == null ? columns.topic(batch, row) : topic;
  }

  private byte @Nullable [] value(Batch batch, int row) {
    return values == null ? bytes(batch.column(valueColumn), row) : values.encode(batch, row);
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

  static boolean isBytes(DataType type) {
    return type == Primitive.STRING || type == Primitive.BINARY || type == Primitive.VOID;
  }
}
