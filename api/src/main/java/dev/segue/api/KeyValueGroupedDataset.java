package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.InitialState;
import dev.segue.api.internal.Transformation;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BatchCodec;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream whose rows each have a key, waiting for an aggregate or for code with state. */
public final class KeyValueGroupedDataset<K, V> {
  private static final String KEY = "_groupingKey";

  private final TypedDataset<V> input;
  private final MapFunction<V, K> keyOf;
  private final Encoding<K> keys;
  private final Encoding<V> values;

  KeyValueGroupedDataset(
      TypedDataset<V> input, MapFunction<V, K> keyOf, Encoding<K> keys, Encoding<V> values) {
    this.input = input;
    this.keyOf = keyOf;
    this.keys = keys;
    this.values = values;
  }

  /** Each key with its number of rows. That is a Long, which Spark shows to Java as an Object. */
  public Dataset<Tuple2<K, Object>> count() {
    return keyed()
        .groupBy(Functions.col(KEY).as("key"))
        .agg(Functions.count("*"))
        .seenAs(Encoding.pair(keys, new Encoding<>(Object.class, Primitive.BIGINT, List.of())));
  }

  /** Each key with an aggregate of its rows. */
  public <U> Dataset<Tuple2<K, U>> agg(TypedColumn<V, U> column) {
    MapFunction<V, K> key = keyOf;
    MapFunction<V, U> argument = column.argument();
    Encoding<Tuple2<K, U>> pairs = Encoding.pair(keys, column.encoding());
    return input
        .map(value -> new Tuple2<>(key.call(value), argument.call(value)), pairs)
        .groupBy(Functions.col("_1").as("key"))
        .agg(Functions.call_function(column.aggregate(), Functions.col("_2")).as("value"))
        .seenAs(pairs);
  }

  /**
   * Runs a processor with state and timers for each key. The output mode is passed to its {@code
   * init}.
   */
  public <U> Dataset<U> transformWithState(
      StatefulProcessor<K, V, U> processor,
      TimeMode timeMode,
      OutputMode outputMode,
      Encoder<U> encoder) {
    return transform(processor, timeMode, null, outputMode, encoder, null);
  }

  /** Runs a processor in event time, and makes one of its columns the event time of later steps. */
  public <U> Dataset<U> transformWithState(
      StatefulProcessor<K, V, U> processor,
      String eventTimeColumnName,
      OutputMode outputMode,
      Encoder<U> encoder) {
    return transform(
        processor, TimeMode.EVENT_TIME, eventTimeColumnName, outputMode, encoder, null);
  }

  /**
   * Runs a processor whose keys start from existing data.
   *
   * @param initialState a batch or a static table, which is read into memory now
   */
  public <U, S> Dataset<U> transformWithState(
      StatefulProcessorWithInitialState<K, V, U, S> processor,
      TimeMode timeMode,
      OutputMode outputMode,
      KeyValueGroupedDataset<K, S> initialState,
      Encoder<U> encoder,
      Encoder<S> initialStateEncoder) {
    return transform(
        processor,
        timeMode,
        null,
        outputMode,
        encoder,
        initialState.asInitialState(initialStateEncoder, keys));
  }

  /** The same in event time, with one of its columns as the event time of later steps. */
  public <U, S> Dataset<U> transformWithState(
      StatefulProcessorWithInitialState<K, V, U, S> processor,
      String eventTimeColumnName,
      OutputMode outputMode,
      KeyValueGroupedDataset<K, S> initialState,
      Encoder<U> encoder,
      Encoder<S> initialStateEncoder) {
    return transform(
        processor,
        TimeMode.EVENT_TIME,
        eventTimeColumnName,
        outputMode,
        encoder,
        initialState.asInitialState(initialStateEncoder, keys));
  }

  /** Gives one result for each key that has rows in a batch, from those and the key's state. */
  public <S, U> Dataset<U> mapGroupsWithState(
      MapGroupsWithStateFunction<K, V, S, U> function,
      Encoder<S> stateEncoder,
      Encoder<U> encoder) {
    return mapGroupsWithState(function, stateEncoder, encoder, GroupStateTimeout.NONE);
  }

  /** The same, and one for each key that times out. */
  public <S, U> Dataset<U> mapGroupsWithState(
      MapGroupsWithStateFunction<K, V, S, U> function,
      Encoder<S> stateEncoder,
      Encoder<U> encoder,
      GroupStateTimeout timeout) {
    return flatMapGroupsWithState(
        flat(function), OutputMode.UPDATE, stateEncoder, encoder, timeout);
  }

  /**
   * The same, from existing state. The first batch also calls the function for each key of that.
   *
   * @param initialState a batch or a static table with one row for each key, which is read into
   *     memory now
   */
  public <S, U> Dataset<U> mapGroupsWithState(
      MapGroupsWithStateFunction<K, V, S, U> function,
      Encoder<S> stateEncoder,
      Encoder<U> encoder,
      GroupStateTimeout timeout,
      KeyValueGroupedDataset<K, S> initialState) {
    return flatMapGroupsWithState(
        flat(function), OutputMode.UPDATE, stateEncoder, encoder, timeout, initialState);
  }

  /** Gives any number of results for each key that has rows in a batch or times out. */
  public <S, U> Dataset<U> flatMapGroupsWithState(
      FlatMapGroupsWithStateFunction<K, V, S, U> function,
      OutputMode outputMode,
      Encoder<S> stateEncoder,
      Encoder<U> encoder,
      GroupStateTimeout timeout) {
    return transform(
        new GroupStateProcessor<>(function, stateEncoder, timeout), outputMode, encoder, null);
  }

  /**
   * The same, from existing state. The first batch also calls the function for each key of that.
   *
   * @param initialState a batch or a static table with one row for each key, which is read into
   *     memory now
   */
  public <S, U> Dataset<U> flatMapGroupsWithState(
      FlatMapGroupsWithStateFunction<K, V, S, U> function,
      OutputMode outputMode,
      Encoder<S> stateEncoder,
      Encoder<U> encoder,
      GroupStateTimeout timeout,
      KeyValueGroupedDataset<K, S> initialState) {
    return transform(
        new GroupStateProcessor<>(function, stateEncoder, timeout),
        outputMode,
        encoder,
        initialState.asInitialState(stateEncoder, keys));
  }

  private static <K, V, S, U> FlatMapGroupsWithStateFunction<K, V, S, U> flat(
      MapGroupsWithStateFunction<K, V, S, U> function) {
    return (key, rows, state) ->
        Collections.singletonList(function.call(key, rows, state)).iterator();
  }

  /** The rows, with their keys in a last column. */
  private Dataset<Row> keyed() {
    return input.withKey(new Field(KEY, keys.type()), keyOf);
  }

  private InitialState<V> asInitialState(Encoder<V> encoder, Encoding<K> streamKeys) {
    if (input.toDF().isStreaming()) {
      throw new AnalysisException(
          "the initial state is a stream, which has no end. Take it from `read()` or `createDataset`.");
    } else if (!keys.type().equals(streamKeys.type())) {
      throw new AnalysisException(
          "the initial state's keys are "
              + keys.type()
              + ", but the stream's are "
              + streamKeys.type()
              + ". Group both with one encoder.");
    }
    Rows rows = keyed().compute();
    return new InitialState<>(
        Encoding.of(encoder),
        rows.schema().type(),
        rows.plainBatches().stream().map(BatchCodec::encode).toList());
  }

  private <S, U> Dataset<U> transform(
      GroupStateProcessor<K, V, S, U> processor,
      OutputMode outputMode,
      Encoder<U> encoder,
      @Nullable InitialState<S> initial) {
    return transform(processor, processor.timeMode(), null, outputMode, encoder, initial);
  }

  private <U> Dataset<U> transform(
      StatefulProcessor<K, V, U> processor,
      TimeMode timeMode,
      @Nullable String eventTime,
      OutputMode outputMode,
      Encoder<U> encoder,
      @Nullable InitialState<?> initial) {
    Encoding<U> results = Encoding.of(encoder);
    Transformation<K, V, U> transformation =
        new Transformation<>(
            processor instanceof GroupStateProcessor
                ? Transformation.GROUP_STATE_STEP
                : Transformation.STEP,
            processor,
            timeMode,
            outputMode,
            keys,
            values,
            results,
            eventTime,
            initial);
    return keyed()
        .then(
            transformation.step(),
            PropertyTrees.entry("processor", PropertyTrees.attached(transformation)))
        .seenAs(results);
  }
}
