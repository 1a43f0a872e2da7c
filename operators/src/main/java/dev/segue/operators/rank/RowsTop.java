package dev.segue.operators.rank;

import dev.segue.operators.ordering.KeyedRows;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/**
 * Ranks plain rows. No row is ever taken back, so a group's one entry holds only its first rows.
 */
final class RowsTop extends StatefulTop {
  private final SortOrder order;
  private final RankedRows before = new RankedRows();
  private final RankedRows added = new RankedRows();
  private final RankedRows after = new RankedRows();
  private final StateKey key = new StateKey();
  private final ByteWriter value = new ByteWriter(256);

  RowsTop(GroupTop top, SortOrder order) {
    super(top);
    this.order = order;
  }

  static StateTable[] tables(GroupTop top, StructType keys) {
    return new StateTable[] {
      new StateTable(
              GROUPS,
              keys,
              StructType.of(
                  new Field("rows", new ArrayType(RankedRows.typeOf(top.stored().schema())))))
          .shownAs(RankedRows.view("group keeps its first rows", "groups keep their first rows"))
    };
  }

  @Override
  void update(Batch rows, int[] keyOfRow, KeyTable keys, OperatorContext context)
      throws IOException {
    KeyValueStore groups = context.state(GROUPS);
    Candidates candidates =
        new Candidates(top, order, rows, new KeyedRows(keyOfRow, rows.size(), keys.size()));
    for (int group = 0; group < keys.size(); group++) {
      before.readArray(groups.get(key.wrap(keys.data(), keys.start(group), keys.length(group))));
      candidates.select(group, added);
      RankedRows first = before.size() == 0 ? added : after;
      if (before.size() == 0 ? added.size() > 0 : merge()) {
        value.resize(0);
        first.writeArray(value);
        groups.put(key, value, top.expiryOf(rows, candidates.rowOf(group)));
        if (!top.closes()) {
          output.addChanges(before, first, context);
        }
      }
    }
  }

  @Override
  void readClosed(StateKey group, ByteReader stored, RankedRows first, OperatorContext context) {
    first.readArray(stored);
  }

  /**
   * Finds the first of the stored and the added rows, and returns whether any added one is among
   * them.
   */
  private boolean merge() {
    after.clear();
    boolean changed = false;
    for (int old = 0, next = 0; old < before.size() || next < added.size(); ) {
      boolean takesAdded =
          old == before.size() || (next < added.size() && added.compare(next, before, old) < 0);
      after.addFrom(takesAdded ? added : before, takesAdded ? next++ : old++);
      if (!after.keepsLast(top.limit())) {
        break;
      }
      changed |= takesAdded;
    }
    return changed;
  }
}
