package dev.segue.operators.aggregate.partial;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.window.WindowSlices;
import dev.segue.operators.window.Windowing;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places rows in their windows, sets aside those that are late or have none, and aggregates the
 * rest.
 */
public final class AggregateCombiner implements Combiner, Windowing.Placements {
  private final Grouping grouping;
  private final StructType input;
  private final long lateThrough;

  /** A row in an earlier slice is late for some of its windows. */
  private final long firstTimelySlice;

  private final PartialGroups groups;
  private final Outbox outbox;
  private final Windowing.@Nullable Assigner assigner;

  /** The key that closes groups, if that is not the window. */
  private final @Nullable Kernel closingKey;

  private Batch rows = new Batch(List.of(), 0);
  private @Nullable LongVector closingTimes;
  private int[] lateRows = {};
  private int lateCount;

  /** The rows before this one have been placed, or have no window. */
  private int nextRow;

  private IntStream.Builder windowless = IntStream.builder();

  private int[] placedRows = {};
  private long[] starts = {};
  private long[] ends = {};
  private long[] expiries = {};
  private int placedCount;

  public AggregateCombiner(
      Grouping grouping, Measures measures, StepContext context, Outbox outbox) {
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    this.grouping = grouping;
    this.input = context.input().schema();
    this.lateThrough = outbox.watermarks().late();
    this.groups = new PartialGroups(grouping, measures, context, outbox);
    this.outbox = outbox;
    Windowing windowing = grouping.windowing();
    WindowSlices slices = grouping.slices();
    if (slices == null) {
      assigner = windowing == null ? null : windowing.newAssigner(compiler);
    } else {
      assigner = slices.newAssigner(compiler);
    }
    firstTimelySlice =
        slices == null || !grouping.closes()
            ? Long.MIN_VALUE
            : slices.sliceAfter(slices.lastClosedBy(lateThrough));
    if (grouping.closes() && !grouping.closesByWindow()) {
      Expression key = grouping.expressions().get(grouping.closingKey());
      boolean isEarlierWindow = grouping.keys().type(grouping.closingKey()) instanceof StructType;
      closingKey = compiler.compile(isEarlierWindow ? new Expression.Member(key, "end") : key);
    } else {
      closingKey = null;
    }
  }

  @Override
  public void check(Batch batch) throws IOException {
    if (closingKey != null) {
      closingKey.evaluate(batch);
    }
    if (assigner != null) {
      assigner.assign(batch, (row, start, end) -> {});
    }
    groups.check(batch);
  }

  @Override
  public void add(Batch batch) throws IOException {
    nextRow = 0;
    rows = batch;
    closingTimes = closingKey == null ? null : (LongVector) closingKey.evaluate(batch);
    if (placedRows.length < batch.size()) {
      placedRows = new int[batch.size()];
      starts = new long[batch.size()];
      ends = new long[batch.size()];
      expiries = new long[batch.size()];
      lateRows = new int[batch.size()];
    }
    if (assigner != null) {
      assigner.assign(batch, this);
    } else {
      for (int row = 0; row < batch.size(); row++) {
        place(row, 0, 0);
      }
    }
    aggregatePlaced();
    if (lateCount > 0) {
      outbox.reject(
          Rejection.LATE,
          input,
          batch.select(Arrays.copyOf(lateRows, lateCount), lateCount),
          outbox.watermarks().whyLate());
      lateCount = 0;
    }
    rejectWindowless();
  }

  @Override
  public void place(int row, long start, long end) {
    passOverTo(row);
    nextRow = row + 1;
    long expiry = expiryOf(row, end);
    if (expiry <= lateThrough || start < firstTimelySlice) {
      // A row that misses several of its windows is one late row.
      if (lateCount == 0 || lateRows[lateCount - 1] != row) {
        lateRows[lateCount++] = row;
      }
      if (expiry <= lateThrough) {
        return;
      }
    }
    if (placedCount == placedRows.length) {
      aggregatePlaced();
    }
    placedRows[placedCount] = row;
    starts[placedCount] = start;
    ends[placedCount] = end;
    expiries[placedCount++] = expiry;
  }

  @Override
  public void finish() {
    groups.finish();
  }

  private void passOverTo(int row) {
    while (nextRow < row) {
      windowless.add(nextRow++);
    }
  }

  private void rejectWindowless() throws IOException {
    passOverTo(rows.size());
    int[] found = windowless.build().toArray();
    windowless = IntStream.builder();
    if (found.length > 0) {
      outbox.reject(
          Rejection.NO_EVENT_TIME,
          input,
          rows.select(found, found.length),
          grouping.hasSessions()
              ? "the event time is null, or the session's gap is not positive"
              : "the event time is null");
    }
  }

  private long expiryOf(int row, long windowEnd) {
    if (closingTimes != null) {
      return GroupKeys.expiryAt(closingTimes, row);
    }
    return grouping.closes() ? windowEnd : KeyValueStore.NEVER;
  }

  private void aggregatePlaced() {
    if (placedCount > 0) {
      groups.add(
          isEachRowPlacedOnce()
              ? rows
              : rows.select(Arrays.copyOf(placedRows, placedCount), placedCount),
          starts,
          ends,
          expiries);
      placedCount = 0;
    }
  }

  private boolean isEachRowPlacedOnce() {
    for (int index = 0; index < placedCount; index++) {
      if (placedRows[index] != index) {
        return false;
      }
    }
    return placedCount == rows.size();
  }
}
