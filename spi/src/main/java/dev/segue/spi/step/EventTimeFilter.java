package dev.segue.spi.step;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.function.IntPredicate;

/**
 * Passes on the rows that are in time, and sets the others aside. It runs before an exchange, where
 * rows still know their place in their source.
 */
public final class EventTimeFilter extends Operator {
  private final StructType schema;
  private final int column;
  private final MissingTime missing;

  /** What becomes of a row with no event time. */
  public enum MissingTime {
    REJECTED,
    PASSES
  }

  /** A filter by a column that is a timestamp, or a window whose end counts. */
  public EventTimeFilter(StructType schema, int column, MissingTime missing) {
    this.schema = schema;
    this.column = column;
    this.missing = missing;
  }

  /** The event times in a column. A window's is its end. */
  public static LongVector timesOf(Vector column) {
    if (!(column instanceof StructVector window)) {
      return (LongVector) column;
    }
    LongVector ends = (LongVector) window.fields().get(1);
    return window.nulls() == null
        ? ends
        : new LongVector(ends.type(), ends.size(), ends.values(), window.nulls());
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    context.emit(inTime(rows, context));
  }

  /** The rows that are in time. */
  public Batch inTime(Batch rows, RowContext context) throws IOException {
    LongVector times = timesOf(rows.column(column));
    long[] values = times.values();
    long late = context.watermarks().late();
    int first = 0;
    while (first < rows.size() && values[first] > late) {
      first++;
    }
    if (first == rows.size() && times.nulls() == null) {
      return rows;
    }
    IntPredicate isLate =
        row -> !times.isNull(row) && values[row] <= late && late != Watermarks.NO_TIME;
    IntPredicate lacksTime = row -> times.isNull(row) && missing == MissingTime.REJECTED;
    Batch timely = rows.where(isLate.or(lacksTime).negate());
    if (timely.size() < rows.size()) {
      Batch lateRows = rows.where(isLate);
      if (lateRows.size() > 0) {
        context.reject(Rejection.LATE, schema, lateRows, context.watermarks().whyLate());
      }
      context.reject(
          Rejection.NO_EVENT_TIME,
          schema,
          rows.where(lacksTime),
          "the event time `" + schema.name(column) + "` is null");
    }
    return timely;
  }
}
