package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.spi.option.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The methods of a {@link Dataset} that depend on what its rows are seen as, or keep that.
 *
 * @param <T> {@link Row}, or an encoder's class
 */
@SuppressWarnings("overloads") // For rows, a lambda becomes the more specific RowPredicate.
public abstract class TypedOperations<T> extends StepOperations {
  TypedOperations() {}

  /** The rows that meet a condition. */
  public final Dataset<T> filter(Column condition) {
    return keeping("filter", PropertyTrees.expression(condition));
  }

  /** The rows that meet a condition in SQL. */
  public final Dataset<T> filter(String condition) {
    return filter(Column.parse(condition));
  }

  /** The same as {@link #filter(Column)}. */
  public final Dataset<T> where(Column condition) {
    return filter(condition);
  }

  /** The same as {@link #filter(String)}. */
  public final Dataset<T> where(String condition) {
    return filter(condition);
  }

  /** A share of the rows, the same on replay. */
  public final Dataset<T> sample(double fraction) {
    return sample(Column.of(fraction));
  }

  /** A share of the rows, the same on replay. */
  public final Dataset<T> sample(Column fraction) {
    return keeping("sample", PropertyTrees.option(Map.of("fraction", fraction)));
  }

  /** A share of the rows, chosen by a seed. */
  public final Dataset<T> sample(double fraction, long seed) {
    return sample(Column.of(fraction), Column.of(seed));
  }

  /** A share of the rows, chosen by a seed. */
  public final Dataset<T> sample(Column fraction, Column seed) {
    return keeping("sample", PropertyTrees.option(Map.of("fraction", fraction, "seed", seed)));
  }

  /** Names the stream, so that a join and later steps can write a column as {@code name.column}. */
  public final Dataset<T> alias(String name) {
    return keeping("alias", PropertyTrees.text(name));
  }

  /** The same as {@link #alias}. */
  public final Dataset<T> as(String name) {
    return alias(name);
  }

  /** Marks the event time, with a delay such as {@code 10 minutes}. */
  public final Dataset<T> withWatermark(String column, String delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time. */
  public final Dataset<T> withWatermark(String column, Duration delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time. */
  public final Dataset<T> withWatermark(String column, Column delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time, with options beyond the delay. */
  public final Dataset<T> withWatermark(String column, Watermark watermark) {
    return keeping("watermark", watermark.properties().with("column", PropertyTrees.text(column)));
  }

  /** Keeps the first row for each key; with no keys, for each whole row. */
  public final Dataset<T> dropDuplicates(String... keys) {
    return dropDuplicates(List.of(keys));
  }

  /** Keeps the first row for each key; with no keys, for each whole row. */
  public final Dataset<T> dropDuplicates(List<String> keys) {
    return keeping("dropDuplicates", PropertyTrees.keys(keys));
  }

  /** Keeps the first of equal rows. */
  public final Dataset<T> distinct() {
    return dropDuplicates();
  }

  /**
   * Keeps the first row for each key, and forgets the key once the watermark's delay has passed.
   */
  public final Dataset<T> dropDuplicatesWithinWatermark(String... keys) {
    return dropDuplicatesWithinWatermark(List.of(keys));
  }

  /**
   * Keeps the first row for each key, and forgets the key once the watermark's delay has passed.
   */
  public final Dataset<T> dropDuplicatesWithinWatermark(List<String> keys) {
    return keeping("dropDuplicatesWithinWatermark", PropertyTrees.keys(keys));
  }

  /** The values that a function keeps. */
  public final Dataset<T> filter(FilterFunction<T> function) {
    return typed().filter(function).toDF().seenAs(self().encoding());
  }

  /** The rows in an order. A stream needs an aggregate before this, and {@code complete} mode. */
  public final Dataset<T> orderBy(Column... order) {
    return ofWholeResult("orderBy", Integer.MAX_VALUE, order);
  }

  /** As {@link #orderBy(Column...)}, by name. */
  public final Dataset<T> orderBy(String column, String... more) {
    return orderBy(Column.named(column, more));
  }

  /** The same as {@link #orderBy(Column...)}. */
  public final Dataset<T> sort(Column... order) {
    return orderBy(order);
  }

  /** The same as {@link #orderBy(String, String...)}. */
  public final Dataset<T> sort(String column, String... more) {
    return orderBy(column, more);
  }

  /** The first rows. A stream needs an aggregate before this, and {@code complete} mode. */
  public final Dataset<T> limit(int n) {
    return ofWholeResult("limit", n);
  }

  /** The rows as objects of an encoder's class. */
  public final <U> Dataset<U> as(Encoder<U> encoder) {
    return self().seenAs(Encoding.of(encoder));
  }

  /** One value for each, in an encoder's columns. */
  public final <U> Dataset<U> map(MapFunction<T, U> function, Encoder<U> encoder) {
    return typed().map(function, Encoding.of(encoder));
  }

  /** Any number of values for each, in an encoder's columns. */
  public final <U> Dataset<U> flatMap(FlatMapFunction<T, U> function, Encoder<U> encoder) {
    return typed().flatMap(function, Encoding.of(encoder));
  }

  /** Gives each row a key, for {@link KeyValueGroupedDataset#transformWithState}. */
  public final <K> KeyValueGroupedDataset<K, T> groupByKey(
      MapFunction<T, K> function, Encoder<K> keyEncoder) {
    return typed().groupByKey(function, keyEncoder);
  }

  @Override
  public final Dataset<Row> toDF() {
    return self().seenAs(Encoding.ROWS);
  }

  abstract Dataset<T> self();

  private Dataset<T> keeping(String step, Node properties) {
    return self().plus(step, properties);
  }

  private TypedDataset<T> typed() {
    return new TypedDataset<>(toDF(), self().encoding());
  }

  /** A batch is a whole result already, so {@code top} serves it. */
  private Dataset<T> ofWholeResult(String step, int n, Column... order) {
    return keeping(
        self().isStreaming() ? step : "top",
        PropertyTrees.entry("n", Node.scalar(n)).with("orderBy", PropertyTrees.expressions(order)));
  }
}
