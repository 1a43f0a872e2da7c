package dev.segue.operators.over;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.ordering.EpochNumbers;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.WindowDefinition;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window's {@code order by}, resolved against the input.
 *
 * @param timeColumn the event time that it starts with
 * @param unitMicros the length of a unit, if it takes that time as a whole number; else {@link
 *     EpochNumbers#NO_UNIT}
 * @param windowMicros the longest that a window can be, if it takes that window by its start; else
 *     0
 * @param rest what orders the rows of one time. Rows that also agree on this are peers
 * @param ties what orders peers
 */
record WindowOrder(
    int timeColumn,
    long unitMicros,
    long windowMicros,
    List<Expression> rest,
    List<Expression> ties) {

  static WindowOrder of(WindowDefinition window, @Nullable ColumnName ties, StreamType input) {
    if (input.eventTimes().isEmpty()) {
      throw new SegueException(
              "it could never emit a row: a row leaves when the watermark reaches its time, and no column here is an event time with a `watermark`.")
          .withNote("Put a `watermark` step before it, and order by that column.");
    }
    Expression.Ordering first =
        window.orderBy().isEmpty() ? null : SortOrder.orderingOf(window.orderBy().get(0));
    boolean isByStart = first != null && isWindowStart(first.value(), input);
    int column =
        first == null || first.descending()
            ? -1
            : columnOf(
                isByStart ? first.value().children().get(0) : input.withFieldTime(first.value()),
                input.schema());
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
        EpochNumbers.unitOf(first.value()),
        isByStart ? Values.micros(requireNonNull(input.windowLength())) : 0,
        window.orderBy().subList(1, window.orderBy().size()),
        ties == null ? List.of() : List.of(new Expression.ColumnReference(ties.name())));
  }

  /**
   * Whether a row waits for a later time than its own, since more of its peers may come until then.
   */
  boolean delaysRows() {
    return unitMicros > 1 || windowMicros > 0;
  }

  /** The times that rows wait for, given their {@link #timeColumn}. */
  long[] turnsOf(Vector column) {
    long[] times =
        ((LongVector) (column instanceof StructVector window ? window.fields().get(0) : column))
            .values();
    long[] turns = new long[column.size()];
    Arrays.setAll(
        turns,
        row ->
            windowMicros > 0
                ? times[row] + windowMicros
                : times[row] - Math.floorMod(times[row], unitMicros) + unitMicros - 1);
    return turns;
  }

  /** How far behind the watermark a row may still be waiting for its peers. */
  Duration holdBack() {
    return Duration.of(unitMicros > 1 ? unitMicros : windowMicros, ChronoUnit.MICROS);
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
    Expression inner =
        isEnd || EpochNumbers.unitOf(value) != EpochNumbers.NO_UNIT
            ? value.children().get(0)
            : value;
    if (!(inner instanceof Expression.ColumnReference reference)) {
      return -1;
    }
    int column = schema.indexOf(reference.name());
    return inner.equals(value) || isEnd != schema.type(column).isTimestamp() ? column : -1;
  }

  /** Whether a value is the start of a window whose length has a limit. */
  private static boolean isWindowStart(Expression value, StreamType input) {
    return value instanceof Expression.Member member
        && member.name().equalsIgnoreCase("start")
        && input.isEventTime(member.base())
        && input.windowLength() != null;
  }
}
