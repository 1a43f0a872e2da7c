package dev.segue.operators.rank;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.RowOrder;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;

/** A batch's rows by group, of which only each group's first are ever encoded. */
final class Candidates {
  private final GroupTop top;
  private final SortOrder order;
  private final KeyedRows groups;
  private final Batch stored;
  private final Vector[] values;
  private final RowOrder byValues;
  private final ByteWriter sortKey = new ByteWriter(64);

  Candidates(GroupTop top, SortOrder order, Batch rows, KeyedRows groups) {
    this.top = top;
    this.order = order;
    this.groups = groups;
    stored = top.stored().narrow(rows);
    values = order.evaluate(rows);
    byValues = order.over(values);
  }

  int groupCount() {
    return groups.keyCount();
  }

  /** One of a group's rows. */
  int rowOf(int group) {
    return groups.rows()[groups.start(group)];
  }

  /** Makes a list hold a group's first rows. */
  void select(int group, RankedRows first) {
    first.clear();
    int end =
        top.limit().select(groups.rows(), groups.start(group), groups.start(group + 1), byValues);
    for (int index = groups.start(group); index < end; index++) {
      sortKey.resize(0);
      order.writeKey(values, groups.rows()[index], sortKey);
      first.add(sortKey, stored, groups.rows()[index]);
    }
  }
}
