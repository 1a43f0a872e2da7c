package dev.segue.operators.rank;

import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.operators.ordering.KeyedRows;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.RowRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the operators over rows and over changes share: they rank a key group once all its rows have
 * come.
 */
abstract class StatefulTop extends Operator {
  static final String GROUPS = "groups";

  final GroupTop top;
  final RankedOutput output;
  private final List<RowRange> taken = new ArrayList<>();

  StatefulTop(GroupTop top) {
    this.top = top;
    output = new RankedOutput(top);
  }

  /** Takes a key group's rows, with the number of each one's key in a table. */
  abstract void update(Batch rows, int[] keyOfRow, KeyTable keys, OperatorContext context)
      throws IOException;

  /**
   * Makes a list hold the first rows of a group that the watermark has closed, given its entry
   * among the groups.
   */
  abstract void readClosed(
      StateKey key, ByteReader value, RankedRows first, OperatorContext context);

  @Override
  public final void process(int input, Batch rows, OperatorContext context) {
    taken.add(RowRange.of(rows));
  }

  @Override
  public final void onWatermark(OperatorContext context) throws IOException {
    if (!taken.isEmpty()) {
      Batch rows = RowRange.concatenate(EventTimeBuffer.withKey(top.schema()), taken);
      taken.clear();
      KeyTable keys = new KeyTable(Math.min(rows.size(), Batch.ROWS));
      update(
          rows,
          KeyedRows.number((BytesVector) rows.column(top.schema().size()), keys),
          keys,
          context);
    }
    if (top.closes()) {
      emitClosed(context);
    }
  }

  @Override
  public final void finish(OperatorContext context) throws IOException {
    output.flush(context);
  }

  /**
   * The groups leave in the order of their keys, which does not depend on the store or a restart.
   */
  private void emitClosed(OperatorContext context) throws IOException {
    Map<byte[], byte[]> closed = new TreeMap<>(Arrays::compareUnsigned);
    context
        .state(GROUPS)
        .evict((key, value) -> closed.put(key.copyRemaining(), value.copyRemaining()));
    RankedRows first = new RankedRows();
    StateKey key = new StateKey();
    for (Map.Entry<byte[], byte[]> group : closed.entrySet()) {
      readClosed(
          key.wrap(group.getKey(), 0, group.getKey().length),
          new ByteReader(group.getValue()),
          first,
          context);
      output.addAll(first, context);
    }
  }
}
