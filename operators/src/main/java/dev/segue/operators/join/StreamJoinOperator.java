package dev.segue.operators.join;

import dev.segue.spi.expression.Volatility;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A symmetric join: each side's new rows probe the other side's state, and are then stored. Rows
 * are evicted only after both sides have been joined. A row that its own batch would evict is
 * stored only if something will read it.
 */
final class StreamJoinOperator extends Operator {
  private final StreamJoin join;
  private final List<RowLayout> layouts;
  private final List<SideKernels> kernels;
  private final List<Probe> probes;
  private final HeldTimes held = new HeldTimes();
  private final ExpiringRows expiring;
  private List<RowStore> stores = List.of();

  StreamJoinOperator(StreamJoin join, List<RowLayout> layouts) {
    this.join = join;
    this.layouts = layouts;
    kernels =
        Arrays.stream(Side.values())
            .map(side -> new SideKernels(join.side(side), join.environment()))
            .toList();
    PairFilter residual =
        join.residual() == null
            ? null
            : new PairFilter(join.residual(), join.columns(), join.environment());
    expiring =
        new ExpiringRows(
            join.residual() == null || Volatility.isRandom(join.residual()) ? null : residual);
    probes =
        Arrays.stream(Side.values())
            .map(side -> new Probe(join, side, kernels.get(side.other().input()), residual))
            .toList();
  }

  @Override
  public void beginGroup(OperatorContext context) {
    stores = layouts.stream().map(layout -> new RowStore(layout, context)).toList();
  }

  @Override
  public void process(int input, Batch given, OperatorContext context) throws IOException {
    Side side = input == 0 ? Side.LEFT : Side.RIGHT;
    SideKernels own = kernels.get(input);
    // The filter before the exchange has checked the rows of a side that is not preserved.
    boolean isPreserved = join.type().preserves(side);
    Vector passes = isPreserved ? own.passFilters(given) : null;
    JoinRows rows = own.measure(SideFilter.where(given, passes));
    if (passes != null) {
      emitUnmatched(side, given, row -> !PairFilter.holds(passes, row), context);
    }
    if (isPreserved) {
      emitUnmatched(side, rows.batch, row -> rows.excluded[row], context);
    }
    probe(side, rows, isPreserved ? own.haveKeys(rows.batch) : null, context);
    boolean settles = side == Side.LEFT && join.type().testsExistence();
    IntPredicate isKept = row -> !rows.excluded[row] && !(settles && rows.matched[row]);
    store(side, rows, isKept, context);
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    for (Side side : Side.values()) {
      if (join.type().preserves(side)) {
        evict(side, context);
      }
      if (!join.side(side).expires() && !join.side(side).heldColumns().isEmpty()) {
        // A row that is kept for ever may come out again, however old it is.
        context.holdWatermark(Watermarks.NO_TIME);
      }
    }
    held.holdWatermark(context);
    expiring.clear();
  }

  private void store(Side side, JoinRows rows, IntPredicate isKept, OperatorContext context) {
    RowStore store = stores.get(side.input());
    long closing = context.watermarks().closing();
    IntPredicate lasts = row -> rows.expiry[row] > closing && isKept.test(row);
    store.number(rows, isKept);
    if (join.type().preserves(side)) {
      // Eviction gives the unmatched rows, and the right side's rows are yet to come.
      store.putAll(
          rows,
          side == Side.LEFT
              ? isKept
              : row -> rows.matched[row] ? lasts.test(row) : isKept.test(row));
    } else {
      store.putAll(rows, lasts);
      if (side == Side.LEFT) {
        expiring.add(rows, row -> rows.expiry[row] <= closing && isKept.test(row));
      }
    }
    if (join.side(side).expires() && join.side(side).holdBack().isEmpty()) {
      held.addAll(rows, join.side(side).heldColumns(), lasts);
    }
  }

  private void probe(Side side, JoinRows rows, @Nullable Vector haveKeys, OperatorContext context)
      throws IOException {
    RowStore others = stores.get(side.other().input());
    // A stored row expires no earlier than the last time that it can match.
    long latest =
        Math.max(
            others.table().latestExpiry(),
            side == Side.RIGHT ? expiring.latestExpiry() : Long.MIN_VALUE);
    RowIndex index =
        new RowIndex(
            rows,
            row ->
                rows.time[row] <= latest
                    && !rows.excluded[row]
                    && rows.from[row] <= rows.to[row]
                    && (haveKeys == null || PairFilter.holds(haveKeys, row)));
    if (side == Side.RIGHT) {
      expiring.storeMatching(rows, index, others);
    }
    probes.get(side.input()).run(rows, index, others, context);
  }

  private void evict(Side side, OperatorContext context) throws IOException {
    RowStore store = stores.get(side.input());
    try {
      store
          .table()
          .evict(
              (key, value) -> {
                if (!store.hasMatched(value) && !store.load(key, value)) {
                  try {
                    emitEvicted(side, store, context);
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                }
              });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    emitEvicted(side, store, context);
  }

  private void emitEvicted(Side side, RowStore store, OperatorContext context) throws IOException {
    if (store.loadedRows() > 0) {
      emitUnmatched(side, store.decode(), row -> true, context);
      store.clearLoaded();
    }
  }

  private void emitUnmatched(Side side, Batch rows, IntPredicate test, OperatorContext context)
      throws IOException {
    int[] chosen = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (test.test(row)) {
        chosen[count++] = row;
      }
    }
    if (count > 0) {
      JoinOutput.Picked picked = new JoinOutput.Picked(rows, chosen);
      context.emit(
          new Batch(
              join.output()
                  .assemble(
                      side == Side.LEFT ? picked : null, side == Side.LEFT ? null : picked, count),
              count));
    }
  }
}
