package dev.segue.operators.join;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins a batch of one side's new rows with the other side's stored rows. It scans the state once
 * for each key and range of times, so each stored row is read at most once, and only if it is
 * within some new row's bounds.
 */
final class Probe {
  /**
   * A semi or anti join tests a stored row's pairs after this many, and then after twice as many,
   * since one match is enough.
   */
  private static final int FIRST_TEST = 32;

  private final StreamJoin join;
  private final Side side;
  private final SideKernels storedKernels;
  private final @Nullable PairFilter residual;
  private final Pairs pairs = new Pairs();
  private final int[] keyOfStored = new int[Batch.ROWS];
  private final ByteWriter seek = new ByteWriter(64);
  private final StateKey seekKey = new StateKey();
  private final ByteReader timeView = new ByteReader(new byte[0]);

  /** A probe by the new rows of a side. */
  Probe(StreamJoin join, Side side, SideKernels storedKernels, @Nullable PairFilter residual) {
    this.join = join;
    this.side = side;
    this.storedKernels = storedKernels;
    this.residual = residual;
  }

  /** Emits the matches of some new rows, and notes on both sides which rows have matched. */
  void run(JoinRows fresh, RowIndex index, RowStore store, OperatorContext context)
      throws IOException {
    Run run = new Run(fresh, index, store, context);
    for (run.key = 0; run.key < index.keyCount(); run.key++) {
      index.forEachRange(run.key, run);
    }
    run.matchLoaded();
  }

  private final class Run implements RowIndex.RangeConsumer, KeyValueStore.Scanner {
    private final JoinRows fresh;
    private final RowIndex index;
    private final RowStore store;
    private final OperatorContext context;
    private final boolean settlesStored = join.type().testsExistence() && side == Side.RIGHT;
    private int key;
    private int keyLength;
    private long lastTime;

    Run(JoinRows fresh, RowIndex index, RowStore store, OperatorContext context) {
      this.fresh = fresh;
      this.index = index;
      this.store = store;
      this.context = context;
    }

    /** Loads the current key's stored rows within a range of times. */
    @Override
    public void accept(long from, long to) throws IOException {
      seek.resize(0);
      index.writeKey(key, seek);
      keyLength = seek.size();
      seek.writeSortable(from);
      lastTime = to;
      scan();
      while (store.isFull()) {
        seek.resize(0);
        store.writeKeyAfterLoaded(seek);
        matchLoaded();
        scan();
      }
    }

    @Override
    public boolean visit(ByteReader storedKey, ByteReader value) {
      timeView.reset(storedKey.array(), storedKey.position() + keyLength, Long.BYTES);
      if (timeView.readSortable() > lastTime) {
        return false;
      }
      keyOfStored[store.loadedRows()] = key;
      return store.load(storedKey, value);
    }

    private void scan() {
      store.table().scan(seekKey.wrap(seek), keyLength, this);
    }

    private void matchLoaded() throws IOException {
      if (store.loadedRows() == 0) {
        return;
      }
      JoinRows stored = storedKernels.measure(store.decode());
      for (int row = 0; row < stored.size(); row++) {
        pairUp(stored, row);
      }
      test(stored);
      for (int row = 0; row < stored.size(); row++) {
        if (stored.matched[row] && settlesStored) {
          store.delete(row);
        } else if (stored.matched[row]) {
          store.markMatched(row, stored.expiry[row]);
        }
      }
      store.clearLoaded();
    }

    private void pairUp(JoinRows stored, int row) throws IOException {
      long time = stored.time[row];
      long storedBytes = stored.bytes()[row];
      long[] freshBytes = fresh.bytes();
      int end = index.end(keyOfStored[row], stored.to[row]);
      int untested = settlesStored ? FIRST_TEST : Integer.MAX_VALUE;
      int tried = 0;
      int position = index.start(keyOfStored[row], stored.from[row]);
      while (position < end && (position = index.next(position, end, time)) < end) {
        int other = index.row(position++);
        long bytes = storedBytes + freshBytes[other];
        boolean isFull =
            side == Side.LEFT ? pairs.add(other, row, bytes) : pairs.add(row, other, bytes);
        if (isFull || ++tried == untested) {
          test(stored);
          if (settlesStored && stored.matched[row]) {
            return;
          }
          untested = settlesStored ? 2 * tried + 1 : untested;
        }
      }
    }

    /** Tests the pairs so far, and emits those that match. */
    private void test(JoinRows stored) throws IOException {
      JoinRows left = side == Side.LEFT ? fresh : stored;
      JoinRows right = side == Side.LEFT ? stored : fresh;
      if (residual != null && pairs.size() > 0) {
        residual.retainOrReject(pairs, left.batch, right.batch, context);
      }
      if (join.type().testsExistence()) {
        pairs.retain(pair -> isFirstMatch(left, pairs.left(pair)));
      } else {
        for (int pair = 0; pair < pairs.size(); pair++) {
          left.matched[pairs.left(pair)] = true;
          right.matched[pairs.right(pair)] = true;
        }
      }
      if (join.type() != JoinType.ANTI && pairs.size() > 0) {
        List<Vector> columns =
            join.output()
                .assemble(
                    new JoinOutput.Picked(left.batch, pairs.rows(Side.LEFT)),
                    new JoinOutput.Picked(right.batch, pairs.rows(Side.RIGHT)),
                    pairs.size());
        context.emit(new Batch(columns, pairs.size()));
      }
      pairs.clear();
    }

    private boolean isFirstMatch(JoinRows left, int row) {
      if (left.matched[row]) {
        return false;
      } else if (side == Side.LEFT) {
        index.remove(row);
      }
      left.matched[row] = true;
      return true;
    }
  }
}
