package dev.segue.api;

/** Starts a {@link WindowSpec}, as Spark's class of this name does. */
public final class Window {
  private Window() {}

  /** A window within each partition. */
  public static WindowSpec partitionBy(Column... keys) {
    return WindowSpec.EMPTY.partitionBy(keys);
  }

  /** A window within each partition. */
  public static WindowSpec partitionBy(String key, String... more) {
    return WindowSpec.EMPTY.partitionBy(key, more);
  }

  /** A window over all rows. The order starts with the event time. */
  public static WindowSpec orderBy(Column... order) {
    return WindowSpec.EMPTY.orderBy(order);
  }

  /** A window over all rows. The order starts with the event time. */
  public static WindowSpec orderBy(String column, String... more) {
    return WindowSpec.EMPTY.orderBy(column, more);
  }

  /** The start of a frame that reaches back to its partition's first row. */
  public static long unboundedPreceding() {
    return Long.MIN_VALUE;
  }

  /** The bound at the current row, where every frame must end. */
  public static long currentRow() {
    return 0;
  }

  /**
   * The bound at a partition's last row. A stream has none, so a frame that ends there is refused.
   */
  public static long unboundedFollowing() {
    return Long.MAX_VALUE;
  }
}
