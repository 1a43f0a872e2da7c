package dev.segue.operators.aggregate.retraction;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.group.ValueLayout;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Merges netted groups into the state, and gives a put for each that changed and a delete for each
 * that emptied. A group's value is its number of rows, its tallies' results and its accumulators.
 */
public final class RetractionOperator extends Operator {
  private final Grouping grouping;

  private final TallyResults tallies;
  private final ChangedGroups output;
  private final AccumulatorPool pool;
  private final @Nullable RetractionConversion conversion;

  /**
   * Null unless aggregates were added, after which a group takes no values for a tally that is
   * newer than itself.
   */
  private final @Nullable ValueLayout withAdded;

  /**
   * The groups that this batch touches in one key group. Their slots on the pool start at {@link
   * #firstSlot}.
   */
  private final KeyTable touched = new KeyTable(16);

  private int firstSlot;
  private long[] rowCounts = new long[16];

  private final StateKey key = new StateKey();
  private final ByteWriter value = new ByteWriter(64);
  private final ByteReader view = new ByteReader(value.array());

  public RetractionOperator(
      Grouping grouping, RetractableMeasures measures, @Nullable RetractionConversion conversion) {
    this.conversion = conversion;
    withAdded = measures.layout().generation() == 0 ? null : measures.layout();
    this.grouping = grouping;

    tallies = new TallyResults(measures.tallies());
    output = new ChangedGroups(grouping, measures, tallies);
    pool = new AccumulatorPool(measures::newAccumulators);
  }

  /** As in SQL, an aggregate with no keys has its one group even over no rows. */
  @Override
  public void beginGroup(OperatorContext context) {
    if (conversion != null) {
      conversion.convert(context.state(GroupKeys.TABLE), context.state(TallyResults.TABLE));
    }
    if (grouping.keys().size() == 0) {
      value.resize(0);
      GroupKeys.begin(value);
      if (context.isGroupOf(key.wrap(value).hash())) {
        touch(context.state(GroupKeys.TABLE));
      }
    }
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    KeyValueStore groups = context.state(GroupKeys.TABLE);
    KeyValueStore values = context.state(TallyResults.TABLE);
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      ByteReader in = messages.bytes(message);
      while (in.hasMore()) {
        int length = in.readVarInt();
        int start = in.skip(length);
        if (GroupKeys.isGroup(in.array(), start)) {
          mergeGroup(in, start, length, groups);
        } else if (withAdded != null && isForOlderGroup(in.array(), start, length, withAdded)) {
          in.readZigZag();
          in.skip(in.readVarInt());
        } else {
          tallies.apply(in, start, length, touched, values);
        }
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    if (touched.size() == 0) {
      return;
    }
    KeyValueStore groups = context.state(GroupKeys.TABLE);
    KeyValueStore values = context.state(TallyResults.TABLE);
    for (int id = 0; id < touched.size(); id++) {
      ByteReader old = groups.get(key.wrap(touched.data(), touched.start(id), touched.length(id)));

      if (rowCounts[id] == 0 && grouping.keys().size() > 0) {
        if (old != null) {
          groups.delete(key);
          output.delete(key, context);
        }
        continue;
      }
      value.resize(0);
      value.writeVarLong(rowCounts[id]);
      tallies.write(id, touched, values, value);
      pool.write(firstSlot + id, value);
      if (old == null
          || !Arrays.equals(
              old.array(),
              old.position(),
              old.position() + old.remaining(),
              value.array(),
              0,
              value.size())) {
        groups.put(key, value, KeyValueStore.NEVER);
        view.reset(value.array(), 0, value.size());
        view.readVarLong();
        output.put(key, view, context);
      }
    }
    touched.clear();
    tallies.clear();
    pool.release();
  }

  @Override
  public void showState(OperatorContext context) throws IOException {
    Records groups = Records.of(context.state(GroupKeys.TABLE));
    ByteReader groupKey = new ByteReader(key.array());
    for (int group : groups.sorted()) {
      groups.view(group, groupKey, view);
      view.readVarLong();
      output.put(key.wrap(groupKey), view, context);
    }
  }

  @Override
  public void finish(OperatorContext context) throws IOException {
    output.flush(context);
  }

  /** Such a group would take back values that its tally never had. */
  private boolean isForOlderGroup(byte[] valueKey, int start, int length, ValueLayout layout) {
    view.reset(valueKey, start, length);
    int added = layout.parts().get(view.readVarInt() - 1).generation();
    int groupLength = view.readVarInt();
    key.wrap(valueKey, view.position(), groupLength);
    return pool.generationOf(
            firstSlot + touched.find(valueKey, key.start(), groupLength, key.hash()))
        < added;
  }

  private void mergeGroup(ByteReader in, int start, int length, KeyValueStore groups) {
    key.wrap(in.array(), start, length);
    int id = touch(groups);
    rowCounts[id] += in.readZigZag();
    int partialLength = in.readVarInt();
    view.reset(in.array(), in.skip(partialLength), partialLength);
    pool.merge(firstSlot + id, view);
  }

  /**
   * The number of the group with the current key, which is restored if the batch has not touched it
   * yet.
   */
  private int touch(KeyValueStore groups) {
    int unseen = touched.size();
    int id = touched.add(key.array(), key.start(), key.length(), key.hash());
    if (id == unseen) {
      restore(id, groups.get(key));
    }
    return id;
  }

  private void restore(int id, @Nullable ByteReader stored) {
    if (id == rowCounts.length) {
      rowCounts = Arrays.copyOf(rowCounts, 2 * id);
    }
    firstSlot = pool.take() - id;
    rowCounts[id] = stored == null ? 0 : stored.readVarLong();
    tallies.restore(id, stored);
    if (stored != null) {
      pool.merge(firstSlot + id, stored);
    }
  }
}
