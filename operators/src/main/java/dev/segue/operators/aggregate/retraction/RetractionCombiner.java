package dev.segue.operators.aggregate.retraction;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.window.Windowing;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nets one task's puts and deletes by group.
 *
 * <p>A group's message is its key, the change in its number of rows, and its accumulators. A
 * tallied value's follows its group's: its key, the change in its number of rows, and the value if
 * it may become a result. All but the numbers have their lengths.
 */
public final class RetractionCombiner implements Combiner, Windowing.Placements {
  private static final int MOST_ENTRIES = 1 << 15;
  private static final int MOST_KEY_BYTES = 4 << 20;

  private final RetractableMeasures measures;
  private final StructType input;
  private final Outbox outbox;
  private final List<Kernel> keyKernels;
  private final Windowing.@Nullable Assigner assigner;
  private final TalliedValues values;
  private final KeyTable groups = new KeyTable(64);
  private final ByteWriter scratch = new ByteWriter(64);
  private Accumulators accumulators;
  private long[] netRows = new long[64];

  private Batch rows = new Batch(List.of(), 0);
  private Vector[] keys = {};
  private final BitSet hasWindow = new BitSet();
  private int[] placedRows = {};
  private int[] placedGroups = {};
  private int placedCount;

  public RetractionCombiner(
      Grouping grouping, RetractableMeasures measures, StepContext context, Outbox outbox) {
    ExpressionCompiler compiler = ExpressionCompiler.over(context);

    this.measures = measures;
    this.input = context.input().schema();
    this.outbox = outbox;
    keyKernels = grouping.plainKeys().stream().map(compiler::compile).toList();
    assigner = grouping.windowing() == null ? null : grouping.windowing().newAssigner(compiler);
    values = new TalliedValues(measures.tallies(), compiler);
    accumulators = measures.newAccumulators();
  }

  @Override
  public void check(Batch batch) throws IOException {
    keyKernels.forEach(key -> key.evaluate(batch));
    if (assigner != null) {
      assigner.assign(batch, (row, start, end) -> {});
    }
    accumulators.check(batch);
    values.check(batch);
  }

  @Override
  public void add(Batch batch) throws IOException {
    rows = batch;
    keys = keyKernels.stream().map(key -> key.evaluate(batch)).toArray(Vector[]::new);
    placedRows = new int[batch.size()];
    placedGroups = new int[batch.size()];
    if (assigner == null) {
      for (int row = 0; row < batch.size(); row++) {
        placedGroups[row] = findGroup(row, 0, 0);
      }
      aggregate(batch);
      return;
    }
    hasWindow.clear();
    assigner.assign(batch, this);
    aggregatePlaced();

    outbox.reject(
        Rejection.NO_EVENT_TIME,
        input,
        batch.where(row -> !hasWindow.get(row) && !batch.isDelete(row)),
        "the event time is null");
  }

  @Override
  public void place(int row, long start, long end) {
    if (placedCount == placedRows.length) {
      aggregatePlaced();
    }
    hasWindow.set(row);
    placedRows[placedCount] = row;
    placedGroups[placedCount++] = findGroup(row, start, end);
  }

  @Override
  public void finish() {
    send();
  }

  private void aggregatePlaced() {
    aggregate(rows.select(Arrays.copyOf(placedRows, placedCount), placedCount));
    placedCount = 0;
  }

  private void aggregate(Batch placed) {
    accumulators.add(placed, placedGroups, groups.size());
    values.add(placed, placedGroups);
    if (groups.size() + values.size() >= MOST_ENTRIES
        || groups.keyBytes() + values.bytes() >= MOST_KEY_BYTES) {
      send();
    }
  }

  /** Counts a row in its group, and returns that group's number. */
  private int findGroup(int row, long start, long end) {
    scratch.resize(0);
    if (assigner == null) {
      GroupKeys.begin(scratch);
    } else {
      GroupKeys.beginWindow(scratch, start, end);
    }
    ValueCodec.writeKey(keys, row, scratch);
    int group = groups.add(scratch);
    if (group == netRows.length) {
      netRows = Arrays.copyOf(netRows, 2 * group);
    }
    netRows[group] += rows.isDelete(row) ? -1 : 1;
    return group;
  }

  private void send() {
    int[] hashes = new int[groups.size()];
    for (int group = 0; group < groups.size(); group++) {
      hashes[group] = KeyHash.of(groups.data(), groups.start(group), groups.length(group));
      scratch.resize(0);
      accumulators.write(group, scratch);
      ByteWriter message = outbox.to(hashes[group]);
      message.writeSized(groups.data(), groups.start(group), groups.length(group));
      message.writeZigZag(netRows[group]);
      message.writeSized(scratch.array(), 0, scratch.size());
      netRows[group] = 0;
    }
    values.send(groups, hashes, outbox);
    groups.clear();
    accumulators = measures.newAccumulators();
  }
}
