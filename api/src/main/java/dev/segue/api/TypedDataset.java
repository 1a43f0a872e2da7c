package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.RowFunction;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose rows are seen as records. Each component takes the column of its name; an int or
 * the like refuses null.
 */
public final class TypedDataset<T> {
  private final Dataset<Row> rows;
  private final Encoding<T> type;

  TypedDataset(Dataset<Row> rows, Encoding<T> type) {
    this.rows = rows;
    this.type = type;
  }

  /** The rows whose record a function keeps, with all their columns. */
  public TypedDataset<T> filter(FilterFunction<T> function) {
    Class<T> input = type.javaClass();
    return new TypedDataset<>(
        then(
            RowFunction.FILTER,
            null,
            (row, out) -> {
              if (function.call(input.cast(row))) {
                out.accept(row);
              }
            }),
        type);
  }

  /** One record for each. Its components become the columns. */
  public <R extends Record> TypedDataset<R> map(MapFunction<T, R> function, Class<R> result) {
    return mapping(function, Schema.of(result)).as(result);
  }

  /** One row for each record, with columns given in DDL. */
  public Dataset<Row> map(MapFunction<T, Row> function, String schema) {
    return mapping(function, Schema.fromDDL(schema));
  }

  /** Any number of records for each. Their components become the columns. */
  public <R extends Record> TypedDataset<R> flatMap(
      FlatMapFunction<T, R> function, Class<R> result) {
    return flattening(function, Schema.of(result)).as(result);
  }

  /** Any number of rows for each record, with columns given in DDL. */
  public Dataset<Row> flatMap(FlatMapFunction<T, Row> function, String schema) {
    return flattening(function, Schema.fromDDL(schema));
  }

  /** Gives each row a key, for {@link KeyValueGroupedDataset#transformWithState}. */
  public <K> KeyValueGroupedDataset<K, T> groupByKey(
      MapFunction<T, K> function, Encoder<K> keyEncoder) {
    return new KeyValueGroupedDataset<>(this, function, Encoding.of(keyEncoder), type);
  }

  /** The stream as rows, for all other steps. */
  public Dataset<Row> toDF() {
    return rows;
  }

  /** Starts to say where its rows go. */
  public DataStreamWriter<Row> writeStream() {
    return rows.writeStream();
  }

  /** The rows with one more column, which a function gives. */
  Dataset<Row> withKey(Field key, MapFunction<T, ?> function) {
    Class<T> input = type.javaClass();
    return then(
        RowFunction.GROUP_BY_KEY,
        StructType.of(key),
        (row, out) -> out.accept(Row.of(new Object[] {function.call(input.cast(row))})));
  }

  <U> Dataset<U> map(MapFunction<T, U> function, Encoding<U> results) {
    return mapping(
            value -> requireNonNull(results.asRow(function.call(value)), "it returned null"),
            results.schema())
        .seenAs(results);
  }

  <U> Dataset<U> flatMap(FlatMapFunction<T, U> function, Encoding<U> results) {
    Class<T> input = type.javaClass();
    return then(
            RowFunction.FLAT_MAP,
            results.columns(),
            (row, out) ->
                function
                    .call(input.cast(row))
                    .forEachRemaining(value -> out.accept(results.asRow(value))))
        .seenAs(results);
  }

  private Dataset<Row> mapping(MapFunction<T, ?> function, Schema output) {
    Class<T> input = type.javaClass();
    return then(
        RowFunction.MAP, output.type(), (row, out) -> out.accept(function.call(input.cast(row))));
  }

  private Dataset<Row> flattening(FlatMapFunction<T, ?> function, Schema output) {
    Class<T> input = type.javaClass();
    return then(
        RowFunction.FLAT_MAP,
        output.type(),
        (row, out) -> function.call(input.cast(row)).forEachRemaining(out));
  }

  private Dataset<Row> then(String step, @Nullable StructType output, RowFunction.Body body) {
    return rows.then(step, PropertyTrees.attached(new RowFunction(type, output, body)));
  }
}
