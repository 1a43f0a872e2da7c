package dev.segue.api;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Frame;
import dev.segue.spi.expression.WindowDefinition;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable window for {@link Column#over}: its partitions, its order and its frame. {@link
 * Window} starts one.
 */
public final class WindowSpec {
  static final WindowSpec EMPTY = new WindowSpec(new WindowDefinition(List.of(), List.of(), null));

  private final WindowDefinition window;

  private WindowSpec(WindowDefinition window) {
    this.window = window;
  }

  /** The same within each partition. */
  public WindowSpec partitionBy(Column... keys) {
    return new WindowSpec(new WindowDefinition(valuesOf(keys), window.orderBy(), window.frame()));
  }

  /** The same within each partition. */
  public WindowSpec partitionBy(String key, String... more) {
    return partitionBy(Column.named(key, more));
  }

  /** The same in an order, which starts with the event time. */
  public WindowSpec orderBy(Column... order) {
    return new WindowSpec(
        new WindowDefinition(window.partitionBy(), valuesOf(order), window.frame()));
  }

  /** The same in an order, which starts with the event time. */
  public WindowSpec orderBy(String column, String... more) {
    return orderBy(Column.named(column, more));
  }

  /**
   * The same with a frame of rows, counted from the current one: {@code rowsBetween(-2, 0)} holds
   * three.
   */
  public WindowSpec rowsBetween(long start, long end) {
    return withFrame(new Frame(false, boundAt(start), boundAt(end)));
  }

  /**
   * The same with a frame in the units of its order, which are seconds for {@code
   * col("ts").cast("long")}.
   */
  public WindowSpec rangeBetween(long start, long end) {
    return withFrame(new Frame(true, boundAt(start), boundAt(end)));
  }

  /**
   * The same with a frame of time, counted from the current row: {@code
   * rangeBetween(Duration.ofHours(-1), Duration.ZERO)} is the last hour.
   */
  public WindowSpec rangeBetween(Duration start, Duration end) {
    return withFrame(new Frame(true, boundAt(start), boundAt(end)));
  }

  /** The window as SQL. */
  @Override
  public String toString() {
    return window.toString();
  }

  WindowDefinition definition() {
    return window;
  }

  private WindowSpec withFrame(Frame frame) {
    return new WindowSpec(new WindowDefinition(window.partitionBy(), window.orderBy(), frame));
  }

  private static List<Expression> valuesOf(Column... columns) {
    return Arrays.stream(columns).map(Column::value).toList();
  }

  private static Frame.Bound boundAt(long offset) {
    boolean isUnbounded =
        offset == Window.unboundedPreceding() || offset == Window.unboundedFollowing();
    return bound(Long.signum(offset), isUnbounded ? null : Column.of(Math.abs(offset)).value());
  }

  private static Frame.Bound boundAt(Duration offset) {
    return bound(offset.compareTo(Duration.ZERO), Column.of(offset.abs()).value());
  }

  private static Frame.Bound bound(int sign, @Nullable Expression distance) {
    return sign == 0
        ? Frame.Bound.CURRENT_ROW
        : new Frame.Bound(sign < 0 ? Frame.Side.PRECEDING : Frame.Side.FOLLOWING, distance);
  }
}
