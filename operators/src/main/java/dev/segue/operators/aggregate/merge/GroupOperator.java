package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Merges partial groups into the state. A group's value is its distinct counts, then its
 * accumulators, and it expires when the watermark closes it.
 */
public final class GroupOperator extends AggregateOperator {
  private final OutputMode mode;
  private final AccumulatorPool pool;
  private final int countsAGroup;
  private final KeyValueStore.Visitor emitGroup;

  /**
   * The groups that this batch touches in one key group. Their slots on the pool start at {@link
   * #firstSlot}.
   */
  private final KeyTable touched = new KeyTable(16);

  private int firstSlot;
  private long[] expiries = new long[16];
  private long[] distinctCounts;
  private final StateKey stateKey = new StateKey();
  private final ByteWriter value = new ByteWriter(64);
  private final ByteReader view = new ByteReader(value.array());

  public GroupOperator(
      Measures measures, OutputMode mode, ResultRows output, @Nullable StateConversion conversion) {
    super(output, conversion);
    this.mode = mode;
    pool = new AccumulatorPool(measures::newAccumulators);
    countsAGroup = measures.distinctCounts().size();
    distinctCounts = new long[expiries.length * countsAGroup];
    emitGroup =
        (key, stored) -> {
          if (GroupKeys.isGroup(key.array(), key.position())) {
            output.add(
                key.array(),
                key.position(),
                key.remaining(),
                stored.array(),
                stored.position(),
                stored.remaining());
          }
        };
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      ByteReader in = messages.bytes(message);
      while (in.hasMore()) {
        int length = in.readVarInt();
        int start = in.skip(length);
        if (GroupKeys.isGroup(in.array(), start)) {
          mergeGroup(in, start, length, state);
        } else {
          countIfNew(in.array(), start, length, state);
        }
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    storeTouched(state);
    state.evict(mode == OutputMode.APPEND ? emitGroup : null);
    if (mode == OutputMode.COMPLETE) {
      state.forEach(emitGroup);
    }
    output.endKeyGroup(context);
  }

  private void mergeGroup(ByteReader in, int start, int length, KeyValueStore state) {
    int hash = KeyHash.of(in.array(), start, length);
    int unseen = touched.size();
    int id = touched.add(in.array(), start, length, hash);
    if (id == unseen) {
      restore(id, state.get(stateKey.wrap(in.array(), start, length, hash)));
    }
    expiries[id] = in.readLong();
    int partialLength = in.readVarInt();
    view.reset(in.array(), in.skip(partialLength), partialLength);
    pool.merge(firstSlot + id, view);
  }

  private void restore(int id, @Nullable ByteReader stored) {
    if (id == expiries.length) {
      expiries = Arrays.copyOf(expiries, 2 * id);
      distinctCounts = Arrays.copyOf(distinctCounts, 2 * id * countsAGroup);
    }
    firstSlot = pool.take() - id;
    for (int count = 0; count < countsAGroup; count++) {
      distinctCounts[id * countsAGroup + count] = stored == null ? 0 : stored.readVarLong();
    }
    if (stored != null) {
      pool.merge(firstSlot + id, stored);
    }
  }

  private void countIfNew(byte[] key, int start, int length, KeyValueStore state) {
    view.reset(key, start, length);
    int count = view.readVarInt() - 1;
    int groupLength = view.readVarInt();
    int id =
        touched.find(
            key, view.position(), groupLength, KeyHash.of(key, view.position(), groupLength));
    if (state.add(stateKey.wrap(key, start, length), expiries[id])) {
      distinctCounts[id * countsAGroup + count]++;
    }
  }

  private void storeTouched(KeyValueStore state) {
    if (touched.size() == 0) {
      return;
    }
    byte[] keys = touched.data();
    for (int id = 0; id < touched.size(); id++) {
      value.resize(0);
      for (int count = 0; count < countsAGroup; count++) {
        value.writeVarLong(distinctCounts[id * countsAGroup + count]);
      }
      pool.write(firstSlot + id, value);
      int start = touched.start(id);
      int length = touched.length(id);
      state.put(stateKey.wrap(keys, start, length), value, expiries[id]);
      if (mode == OutputMode.UPDATE) {
        output.add(keys, start, length, value.array(), 0, value.size());
      }
    }
    touched.clear();
    pool.release();
  }
}
