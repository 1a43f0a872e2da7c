package dev.segue.operators.rank;

import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Turns groups' first rows, or what has changed among them, into batches. */
final class RankedOutput {
  private static final int EXPECTED_ROWS = 256;

  private final GroupTop top;

  private final StructBuilder rows;
  private final LongBuilder ranks = new LongBuilder(Primitive.INT, EXPECTED_ROWS);
  private final LongBuilder positions = new LongBuilder(Primitive.INT, EXPECTED_ROWS);
  private final RowKinds.Builder kinds = new RowKinds.Builder();
  private final RankedRows none = new RankedRows();

  RankedOutput(GroupTop top) {
    this.top = top;

    rows = new StructBuilder(top.stored().schema(), EXPECTED_ROWS);
  }

  void addAll(RankedRows first, OperatorContext context) throws IOException {
    addChanges(none, first, context);
  }

  /**
   * Puts each position that has another row or rank than before, and deletes those that have none.
   */
  void addChanges(RankedRows before, RankedRows after, OperatorContext context) throws IOException {
    int rankBefore = 0;
    int rankAfter = 0;
    for (int index = 0; index < Math.max(before.size(), after.size()); index++) {
      rankBefore = rankAt(before, index, rankBefore);
      rankAfter = rankAt(after, index, rankAfter);
      if (index >= after.size()) {
        kinds.delete();
        add(before, index, rankBefore, context);
      } else if (rankAfter != rankBefore || !after.agreesAt(index, before)) {
        kinds.put();
        add(after, index, rankAfter, context);
      }
    }
  }

  void flush(OperatorContext context) throws IOException {
    if (rows.size() > 0) {
      Batch batch = top.stored().widen(rows.buildBatch());
      List<Vector> columns = new ArrayList<>(batch.columns());
      columns.addAll(List.of(ranks.build(), positions.build()).subList(0, top.rankColumns()));
      context.emit(batch.withColumns(columns).withKinds(kinds.build()));
    }
  }

  private int rankAt(RankedRows first, int index, int previous) {
    return top.limit().ties() && index < first.size() && first.tiesWithPrevious(index)
        ? previous
        : index + 1;
  }

  private void add(RankedRows first, int index, int rank, OperatorContext context)
      throws IOException {
    first.readColumns(index, rows);
    ranks.append(rank);
    positions.append(index + 1L);
    if (rows.size() == Batch.ROWS) {
      flush(context);
    }
  }
}
