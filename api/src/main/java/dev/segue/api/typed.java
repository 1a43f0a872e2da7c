package dev.segue.api;

/** Spark's typed aggregates, for {@link KeyValueGroupedDataset#agg}. */
@SuppressWarnings("checkstyle:TypeName")
public final class typed {
  private typed() {}

  /** The mean of a function's results. */
  public static <T> TypedColumn<T, Double> avg(MapFunction<T, Double> function) {
    return new TypedColumn<>("avg", function, Encoders.DOUBLE());
  }

  /** How many of a function's results are not null. */
  public static <T> TypedColumn<T, Long> count(MapFunction<T, Object> function) {
    return new TypedColumn<>(
        "sum", value -> function.call(value) == null ? 0L : 1L, Encoders.LONG());
  }

  /** The sum of a function's results. */
  public static <T> TypedColumn<T, Double> sum(MapFunction<T, Double> function) {
    return new TypedColumn<>("sum", function, Encoders.DOUBLE());
  }

  /** The sum of a function's whole results. */
  public static <T> TypedColumn<T, Long> sumLong(MapFunction<T, Long> function) {
    return new TypedColumn<>("sum", function, Encoders.LONG());
  }
}
