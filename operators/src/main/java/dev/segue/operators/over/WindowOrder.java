package dev.segue.operators.over;

import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.WindowDefinition;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A window's {@code order by}, resolved against the input.
 *
 * @param timeColumn the event time that it starts with
 * @param unitMicros the length of a unit, if it takes that time as a whole number; else {@link
 *     #NO_UNIT}
 * @param rest what orders the rows of one time. Rows that also agree on this are peers
 * @param ties what orders peers
 */
record WindowOrder(int timeColumn, long unitMicros, List<Expression> rest, List<Expression> ties) {
  static final long NO_UNIT = 0;

  private static final long SECOND = 1_000_000;
  private static final Map<String, Long> UNITS =
      Map.of(
          "unix_timestamp",
          SECOND,
          "unix_seconds",
          SECOND,
          "unix_millis",
          1000L,
          "unix_micros",
          1L);

  static WindowOrder of(WindowDefinition window, @Nullable ColumnName ties, StreamType input) {
    if (input.eventTimes().isEmpty()) {
      throw new SegueException(
              "it could never emit a row: a row leaves when the watermark reaches its time, and no column here is an event time with a `watermark`.")
          .withNote("Put a `watermark` step before it, and order by that column.");
    }
    Expression.Ordering first =
        window.orderBy().isEmpty() ? null : SortOrder.orderingOf(window.orderBy().get(0));
    int column =
        first == null || first.descending()
            ? -1
            : columnOf(input.withFieldTime(first.value()), input.schema());
    if (first == null || !input.eventTimes().contains(column)) {
      int time = Collections.min(input.eventTimes());
      throw new SegueException(
              "the order must start with the event time, ascending, as in `order by "
                  + Field.quote(input.schema().name(time))
                  + "`, but the window is `"
                  + window
                  + "`.")
          .withNote(
              "In any other order a later row could change a result. To rank rows by other values, use `top` with `per`.");
    }
    return new WindowOrder(
        column,
        unitOf(first.value()),
        window.orderBy().subList(1, window.orderBy().size()),
        ties == null ? List.of() : List.of(new Expression.ColumnReference(ties.name())));
  }

  /** Whether different times can count as one, as they do in whole seconds. */
  boolean roundsTimes() {
    return unitMicros > 1;
  }

  /** The last instant that counts as the same time as another. */
  long lastInstantOf(long micros) {
    return micros - Math.floorMod(micros, unitMicros) + unitMicros - 1;
  }

  /** How far behind the watermark a row may still be waiting for its peers. */
  Duration holdBack() {
    return Duration.of(roundsTimes() ? unitMicros : 0, ChronoUnit.MICROS);
  }

  List<Expression> reads(StructType schema) {
    List<Expression> reads = new ArrayList<>(rest);
    reads.addAll(ties);
    reads.add(new Expression.ColumnReference(schema.name(timeColumn)));
    return reads;
  }

  /** The column whose time a value follows, or -1. A window's time is its end. */
  private static int columnOf(Expression value, StructType schema) {
    boolean isEnd =
        (value instanceof Expression.Member member && member.name().equalsIgnoreCase("end"))
            || (value instanceof Expression.Call call
                && call.name().equals("window_time")
                && call.arguments().size() == 1);
    Expression inner = isEnd || unitOf(value) != NO_UNIT ? value.children().get(0) : value;
    if (!(inner instanceof Expression.ColumnReference reference)) {
      return -1;
    }
    int column = schema.indexOf(reference.name());
    return inner.equals(value) || isEnd != schema.type(column).isTimestamp() ? column : -1;
  }

  private static long unitOf(Expression value) {
    if (value instanceof Expression.Cast cast && cast.type() == Primitive.BIGINT) {
      return SECOND;
    }
    return value instanceof Expression.Call call && call.arguments().size() == 1
        ? UNITS.getOrDefault(call.name(), NO_UNIT)
        : NO_UNIT;
  }
}
