package dev.segue.connectors.kafka.sink;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Turns the values of an expression into records' headers. */
final class HeaderEncoder {
  private final Kernel entries;

  HeaderEncoder(Expression headers, SinkContext context) {
    try {
      entries = context.compile(headers);
    } catch (SegueException e) {
      throw e.within("headers");
    }
    List<DataType> parts =
        entries.type() instanceof MapType map
            ? List.of(map.key(), map.value())
            : entries.type() instanceof ArrayType array
                    && array.element() instanceof StructType pair
                ? pair.fields().stream().map(field -> field.type()).toList()
                : List.of();
    if (parts.size() != 2
        || parts.get(0) != Primitive.STRING
        || !RecordEncoder.isBytes(parts.get(1))) {
      throw new SegueException(
              "`headers` must be a map of text to text or binary, or an array of such pairs as `_headers` is, but it is "
                  + entries.type()
                  + ".")
          .withNote("For example: map('source', 'shop', 'id', cast(id as string))");
    }
  }

  Vector evaluate(Batch batch) {
    return entries.evaluate(batch);
  }

  /** The headers in a row of what {@link #evaluate} gave. */
  static @Nullable List<Header> headersOf(Vector entries, int row) {
    if (entries.isNull(row)) {
      return null;
    } else if (entries instanceof MapVector map) {
      return between(map.offsets()[row], map.offsets()[row + 1], map.keys(), map.values());
    }
    ArrayVector array = (ArrayVector) entries;
    List<Vector> parts =
        array.elements() instanceof StructVector pairs
            ? pairs.fields()
            : List.of(array.elements(), array.elements());
    return between(array.offsets()[row], array.offsets()[row + 1], parts.get(0), parts.get(1));
  }

  private static List<Header> between(int from, int to, Vector keys, Vector values) {
    List<Header> headers = new ArrayList<>(to - from);
    for (int index = from; index < to; index++) {
      if (keys.isNull(index)) {
        throw new SegueException(
            "a row's `headers` has an entry with a null `key`, which Kafka does not take.");
      }
      headers.add(
          new RecordHeader(((BytesVector) keys).string(index), RecordEncoder.bytes(values, index)));
    }
    return headers;
  }
}
