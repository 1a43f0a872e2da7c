package dev.segue.connectors.kafka.sink;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Addresses a change stream's records. A delete has only its key, so nothing else may decide where
 * a record goes.
 */
final class ChangeKeys {
  private ChangeKeys() {}

  /**
   * The records' key: the given one, or else the stream's. A key of several columns is a JSON
   * object.
   */
  static Expression recordKey(
      @Nullable Expression given, SparkColumns columns, SinkContext context) {
    StructType schema = context.schema();
    List<Integer> key = context.changeKey().orElseThrow();
    IntStream read =
        given == null
            ? IntStream.empty()
            : Stars.expand(given, schema).find(Expression.ColumnReference.class).stream()
                .mapToInt(column -> schema.find(column.name()));
    for (int column :
        IntStream.concat(read, IntStream.of(columns.topic(), columns.partition())).toArray()) {
      if (column >= 0 && !key.contains(column)) {
        throw new SegueException(
                "`"
                    + schema.name(column)
                    + "` cannot address a change stream's records, since a delete has only its key, "
                    + key.stream().map(schema::name).toList()
                    + ".")
            .withNote("Use only those columns, or put `changelog: {column: op}` before the sink.");
      }
    }
    Expression[] parts =
        key.stream()
            .map(column -> new Expression.ColumnReference(schema.name(column)))
            .toArray(Expression[]::new);
    if (given != null) {
      return given;
    } else if (parts.length == 0) {
      return new Expression.Literal(Primitive.STRING, "{}");
    }
    return parts.length == 1
            && !(schema.type(key.get(0)) instanceof StructType)
            && !(schema.type(key.get(0)) instanceof ArrayType)
        ? parts[0]
        : new Expression.Call("to_json", new Expression.Call("struct", parts));
  }
}
