package dev.segue.operators.rank;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;

/**
 * Gives each plain row that becomes its group's first, as if every row were a batch of its own. Its
 * state is that of {@link RowsTop}.
 */
final class VersionsTop extends StatefulTop {
  private final SortOrder order;
  private final RankedRows first = new RankedRows();
  private final RankedRows next = new RankedRows();
  private final StateKey key = new StateKey();
  private final ByteWriter bytes = new ByteWriter(256);

  VersionsTop(GroupTop top, SortOrder order) {
    super(top);
    this.order = order;
  }

  @Override
  void update(Batch rows, int[] keyOfRow, KeyTable keys, OperatorContext context)
      throws IOException {
    KeyValueStore state = context.state(GROUPS);
    KeyedRows groups = new KeyedRows(keyOfRow, rows.size(), keys.size());
    Batch stored = top.stored().narrow(rows);
    Vector[] values = order.evaluate(rows);
    for (int group = 0; group < keys.size(); group++) {
      first.readArray(state.get(key.wrap(keys.data(), keys.start(group), keys.length(group))));
      boolean changed = false;
      for (int index = groups.start(group); index < groups.start(group + 1); index++) {
        int row = groups.rows()[index];
        bytes.resize(0);
        order.writeKey(values, row, bytes);
        next.clear();
        next.add(bytes, stored, row);
        if (first.size() == 0 || next.compare(0, first, 0) < 0) {
          first.clear();
          first.addFrom(next, 0);
          output.addAll(first, context);
          changed = true;
        }
      }
      if (changed) {
        bytes.resize(0);
        first.writeArray(bytes);
        state.put(key, bytes, KeyValueStore.NEVER);
      }
    }
  }

  @Override
  void readClosed(StateKey group, ByteReader stored, RankedRows rows, OperatorContext context) {
    throw new IllegalStateException("a group that gives versions never closes");
  }
}
