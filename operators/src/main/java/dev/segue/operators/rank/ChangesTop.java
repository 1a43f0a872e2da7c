package dev.segue.operators.rank;

import dev.segue.expressions.kernel.SortKey;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;

/**
 * Ranks a change stream. Any row may move up after a delete, so each has an entry, and a scan of a
 * group meets them in order. An entry's key is its group's, followed by its sort key and then by
 * its own key, which therefore breaks ties.
 */
final class ChangesTop extends StatefulTop {
  private static final String ROWS = "rows";

  private final SortOrder order;
  private final List<Integer> rowKey;
  private final RankedRows before = new RankedRows();
  private final RankedRows after = new RankedRows();
  private final StateKey key = new StateKey();
  private final ByteWriter sortKey = new ByteWriter(64);
  private final ByteWriter entry = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(64);

  ChangesTop(GroupTop top, SortOrder order, List<Integer> rowKey) {
    super(top);
    this.order = order;
    this.rowKey = rowKey;
  }

  static StateTable[] tables(GroupTop top, StructType keys) {
    return new StateTable[] {
      new StateTable(GROUPS, keys, StructType.EMPTY).shownAs(TableView.INTERNAL),
      new StateTable(
              ROWS, keys, StructType.of(new Field("row", RankedRows.typeOf(top.stored().schema()))))
          .shownAs(RankedRows.view("row is ranked", "rows are ranked"))
    };
  }

  @Override
  void update(Batch rows, int[] keyOfRow, KeyTable keys, OperatorContext context)
      throws IOException {
    KeyValueStore store = context.state(ROWS);
    if (top.closes()) {
      apply(rows, store);
      BytesVector groups = (BytesVector) rows.column(top.schema().size());
      for (int row = 0; row < rows.size(); row++) {
        context.state(GROUPS).add(key.wrap(groups, row), top.expiryOf(rows, row));
      }
      return;
    }
    // Scans that follow each other are cheaper than scans between writes.
    ByteWriter earlier = new ByteWriter(256);
    for (int group = 0; group < keys.size(); group++) {
      scan(store, key.wrap(keys.data(), keys.start(group), keys.length(group)), before);
      before.writeArray(earlier);
    }
    apply(rows, store);
    ByteReader lists = earlier.reader();
    for (int group = 0; group < keys.size(); group++) {
      before.readArray(lists);
      scan(store, key.wrap(keys.data(), keys.start(group), keys.length(group)), after);
      output.addChanges(before, after, context);
    }
  }

  @Override
  void readClosed(StateKey group, ByteReader nothing, RankedRows first, OperatorContext context) {
    scan(context.state(ROWS), group, first);
  }

  private void apply(Batch rows, KeyValueStore store) {
    BytesVector groups = (BytesVector) rows.column(top.schema().size());
    Vector[] values = order.evaluate(rows);
    Vector[] ownKey = rowKey.stream().map(rows::column).toArray(Vector[]::new);
    Batch stored = top.stored().narrow(rows);
    for (int row = 0; row < rows.size(); row++) {
      sortKey.resize(0);
      order.writeKey(values, row, sortKey);
      entry.resize(0);
      entry.write(groups.data(), groups.start(row), groups.length(row));
      entry.write(sortKey.array(), 0, sortKey.size());
      for (Vector column : ownKey) {
        SortKey.write(column, row, entry);
      }
      if (rows.isDelete(row)) {
        store.delete(key.wrap(entry));
      } else {
        after.clear();
        after.add(sortKey, stored, row);
        value.resize(0);
        after.writeRecords(value);
        store.put(key.wrap(entry), value, top.expiryOf(rows, row));
      }
    }
  }

  private void scan(KeyValueStore store, StateKey group, RankedRows first) {
    first.clear();
    store.scan(
        group,
        group.length(),
        (unused, record) -> {
          first.addRecord(record);
          return first.keepsLast(top.limit());
        });
  }
}
