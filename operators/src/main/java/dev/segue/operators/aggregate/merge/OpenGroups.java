package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges one batch's partial groups into the state, one key group at a time. A group's value is its
 * distinct counts, then its accumulators, and it expires when the watermark closes it.
 */
public final class OpenGroups {
  private final OutputMode mode;
  private final ResultRows output;
  private final ValueChunks chunks;
  private final AccumulatorPool pool;
  private final int countsAGroup;

  /** The groups that this batch touches. Their slots on the pool start at {@link #firstSlot}. */
  private final KeyTable touched = new KeyTable(16);

  private int firstSlot;
  private long[] expiries = new long[16];
  private long[] distinctCounts;

  /** The stored accumulators of those whose slots have only this batch's rows. */
  private final Map<Integer, byte[]> chains = new HashMap<>();

  private final StateKey stateKey = new StateKey();
  private final ByteWriter value = new ByteWriter(64);

  public OpenGroups(Measures measures, OutputMode mode, ResultRows output, ValueChunks chunks) {
    this.mode = mode;
    this.output = output;
    this.chunks = chunks;
    pool = new AccumulatorPool(measures::newAccumulators);
    countsAGroup = measures.distinctCounts().size();
    distinctCounts = new long[expiries.length * countsAGroup];
  }

  /** Adds accumulators to the group with a key, and returns that group's number. */
  public int merge(ByteReader key, long expiry, ByteReader accumulators, KeyValueStore state) {
    stateKey.wrap(key);
    int unseen = touched.size();
    int id = touched.add(stateKey.array(), stateKey.start(), stateKey.length(), stateKey.hash());
    if (id == unseen) {
      restore(id, state.get(stateKey));
    }
    expiries[id] = expiry;
    pool.merge(firstSlot + id, accumulators);
    return id;
  }

  /** Adds to one of a group's distinct counts. */
  public void count(int id, int count, long values) {
    distinctCounts[id * countsAGroup + count] += values;
  }

  /** Stores the groups, evicts those that have closed, and gives what the output mode asks for. */
  public void endKeyGroup(OperatorContext context) throws IOException {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    storeTouched(state, context);
    state.evict(this::close);
    if (mode == OutputMode.COMPLETE) {
      state.forEach(this::emit);
    }
    output.endKeyGroup(context);
    chunks.deleteDiscarded(context);
  }

  /** Gives every stored group, and changes none. */
  public void show(OperatorContext context) throws IOException {
    context.state(GroupKeys.TABLE).forEach(this::emit);
    output.endKeyGroup(context);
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
    if (stored != null && ValueChunks.isMarked(stored)) {
      chains.put(id, stored.copyRemaining());
    } else if (stored != null) {
      pool.merge(firstSlot + id, stored);
    }
  }

  private void storeTouched(KeyValueStore state, OperatorContext context) {
    if (touched.size() == 0) {
      return;
    }
    byte[] keys = touched.data();
    for (int id = 0; id < touched.size(); id++) {
      writeValue(id, context);
      int start = touched.start(id);
      int length = touched.length(id);
      state.put(stateKey.wrap(keys, start, length), value, expiries[id]);
      if (mode == OutputMode.UPDATE) {
        output.add(keys, start, length, value.array(), 0, value.size());
      }
    }
    touched.clear();
    chains.clear();
    pool.release();
  }

  private void writeValue(int id, OperatorContext context) {
    value.resize(0);
    for (int count = 0; count < countsAGroup; count++) {
      value.writeVarLong(distinctCounts[id * countsAGroup + count]);
    }
    int start = value.size();
    pool.write(firstSlot + id, value);
    byte[] chain = chains.isEmpty() ? null : chains.get(id);
    if (chain != null) {
      chunks.append(new ByteReader(chain));
    }
    if (chain != null || chunks.isLarge(value.size() - start)) {
      chunks.append(new ByteReader(value.array(), start, value.size() - start));
      value.resize(start);
      chunks.finish(value, context);
    }
  }

  private void close(ByteReader key, ByteReader stored) {
    if (mode == OutputMode.APPEND) {
      emit(key, stored);
    }
    if (GroupKeys.isGroup(key.array(), key.position())) {
      for (int count = 0; count < countsAGroup; count++) {
        stored.readVarLong();
      }
      chunks.discard(stored);
    }
  }

  private void emit(ByteReader key, ByteReader stored) {
    if (GroupKeys.isGroup(key.array(), key.position())) {
      output.add(
          key.array(),
          key.position(),
          key.remaining(),
          stored.array(),
          stored.position(),
          stored.remaining());
    }
  }
}
