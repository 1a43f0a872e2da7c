package dev.segue.operators.aggregate.merge;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.GroupResults;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns groups' keys and values into rows. Each key group's are sorted, so that their order does
 * not depend on the store, the threads or a restart.
 */
public final class ResultRows {
  private static final long MOST_BATCH_BYTES = 8 << 20;
  private static final int PREFETCHED_GROUPS = 64;

  private final Grouping grouping;
  private final Measures measures;

  private final Records waiting = new Records();
  private final ByteReader key = new ByteReader(new byte[0]);
  private final ByteReader value = new ByteReader(new byte[0]);
  private @Nullable Rows rows;
  private int expectedRows = 64;

  ResultRows(Grouping grouping, Measures measures) {
    this.grouping = grouping;
    this.measures = measures;
  }

  /** Takes a copy of a group that is to be emitted. */
  void add(
      byte[] keys, int keyStart, int keyLength, byte[] values, int valueStart, int valueLength) {
    waiting.add(keys, keyStart, keyLength, values, valueStart, valueLength);
  }

  /** Moves the groups added since the last call into the output. */
  void endKeyGroup(OperatorContext context) throws IOException {
    if (waiting.size() == 0) {
      return;
    }
    int[] order = waiting.sorted();
    for (int index = 0; index < order.length; index++) {
      if (index % PREFETCHED_GROUPS == 0) {
        waiting.prefetch(order, index, Math.min(order.length, index + PREFETCHED_GROUPS));
      }
      waiting.view(order[index], key, value);
      openRows().append(key, value, context);
      flushIfFull(context);
    }
    waiting.clear();
  }

  /**
   * Moves a group straight into the output, for a caller that has a fixed order of its own. Its
   * accumulators are in two parts, of which either may be left out as no bytes.
   */
  public void append(
      ByteReader groupKey, long[] counts, byte[] earlier, byte[] later, OperatorContext context)
      throws IOException {
    openRows().append(groupKey, counts, earlier, later);
    flushIfFull(context);
  }

  void flush(OperatorContext context) throws IOException {
    if (rows != null) {
      Rows full = rows;
      rows = null;
      expectedRows = full.count;
      full.emit(context);
    }
  }

  private Rows openRows() {
    if (rows == null) {
      rows = new Rows();
    }
    return rows;
  }

  private void flushIfFull(OperatorContext context) throws IOException {
    if (rows != null && (rows.count == Batch.ROWS || rows.bytes >= MOST_BATCH_BYTES)) {
      flush(context);
    }
  }

  /** One batch in the making. */
  private final class Rows {

    private final Accumulators accumulators = measures.newAccumulators();
    private final StructBuilder keys = new StructBuilder(grouping.keys(), expectedRows);
    private final List<LongBuilder> distinctCounts = new ArrayList<>();
    private int count;
    private long bytes;

    Rows() {
      accumulators.reserve(expectedRows);

      measures
          .distinctCounts()
          .forEach(call -> distinctCounts.add(new LongBuilder(Primitive.BIGINT, expectedRows)));
    }

    void append(ByteReader groupKey, ByteReader groupValue, OperatorContext context) {
      bytes += groupKey.remaining();
      GroupKeys.read(groupKey, grouping, keys);
      for (int column = 0; column < distinctCounts.size(); column++) {
        distinctCounts.get(column).append(groupValue.readVarLong());
      }
      if (ValueChunks.isMarked(groupValue)) {
        ValueChunks.forEachPiece(groupValue, context, this::merge);
      } else {
        merge(groupValue);
      }
      count++;
    }

    void append(ByteReader groupKey, long[] counts, byte[] earlier, byte[] later) {
      bytes += groupKey.remaining();
      GroupKeys.read(groupKey, grouping, keys);
      for (int column = 0; column < counts.length; column++) {
        distinctCounts.get(column).append(counts[column]);
      }
      mergeIfAny(earlier);
      mergeIfAny(later);
      count++;
    }

    private void mergeIfAny(byte[] piece) {
      if (piece.length > 0) {
        value.reset(piece, 0, piece.length);
        merge(value);
      }
    }

    private void merge(ByteReader piece) {
      bytes += piece.remaining();
      accumulators.merge(count, piece);
    }

    void emit(OperatorContext context) throws IOException {
      List<Vector> known = new ArrayList<>(keys.buildBatch().columns());
      distinctCounts.forEach(builder -> known.add(builder.build()));
      GroupResults.emit(
          accumulators, new Batch(known, count), grouping.keys(), context, failed -> {});
    }
  }
}
