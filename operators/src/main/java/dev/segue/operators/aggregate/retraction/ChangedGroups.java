package dev.segue.operators.aggregate.retraction;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.GroupResults;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the groups of an aggregate over changes into puts and deletes. A batch has each group once,
 * so their order is free.
 */
final class ChangedGroups {
  private static final int EXPECTED = 64;

  private final Grouping grouping;
  private final RetractableMeasures measures;
  private final TallyResults tallies;
  private final StructBuilder puts;
  private final StructBuilder deletes;
  private final ByteReader keyView = new ByteReader(new byte[0]);
  private Accumulators accumulators;

  ChangedGroups(Grouping grouping, RetractableMeasures measures, TallyResults tallies) {
    this.grouping = grouping;
    this.measures = measures;
    this.tallies = tallies;
    puts = new StructBuilder(measures.known(), EXPECTED);
    deletes = new StructBuilder(grouping.keys(), EXPECTED);
    accumulators = measures.newAccumulators();
  }

  /** Takes a group's tallies and accumulators. */
  void put(StateKey key, ByteReader value, OperatorContext context) throws IOException {
    tallies.read(value, puts, grouping.keys().size());
    accumulators.merge(puts.size(), value);
    append(key, puts, context);
  }

  void delete(StateKey key, OperatorContext context) throws IOException {
    append(key, deletes, context);
  }

  void flush(OperatorContext context) throws IOException {
    emitDeletes(deletes.buildBatch(), context);
    if (puts.size() > 0) {
      GroupResults.emit(
          accumulators,
          puts.buildBatch(),
          grouping.keys(),
          context,
          failed -> emitDeletes(failed, context));
      accumulators = measures.newAccumulators();
    }
  }

  private void append(StateKey key, StructBuilder rows, OperatorContext context)
      throws IOException {
    keyView.reset(key.array(), key.start(), key.length());
    GroupKeys.read(keyView, grouping, rows);
    if (rows.size() == Batch.ROWS) {
      flush(context);
    }
  }

  private void emitDeletes(Batch keys, OperatorContext context) throws IOException {
    List<Vector> columns = new ArrayList<>(keys.columns().subList(0, grouping.keys().size()));
    measures.fields().forEach(field -> columns.add(Vectors.nulls(field.type(), keys.size())));
    RowKinds.Builder kinds = new RowKinds.Builder();
    for (int row = 0; row < keys.size(); row++) {
      kinds.delete();
    }
    context.emit(new Batch(columns, keys.size(), null, kinds.build()));
  }
}
