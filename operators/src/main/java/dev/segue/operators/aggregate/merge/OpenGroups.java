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
  private static final int NO_SLOT = -1;
  private static final int PREFETCHED_GROUPS = 64;

  private final OutputMode mode;
  private final ResultRows output;
  private final ValueChunks chunks;
  private final AccumulatorPool pool;
  private final int countsAGroup;

  /** The groups that this batch touches. */
  private final KeyTable touched = new KeyTable(16);

  /**
   * Each one's slot on the pool. Where groups are many, most get only one partial group, which
   * needs no slot unless the group is stored.
   */
  private int[] slots = new int[16];

  /** Each one's first partial accumulators, and where those start. */
  private final ByteWriter firsts = new ByteWriter(64);

  private int[] firstStarts = new int[17];
  private int[] hashes = new int[16];
  private long[] expiries = new long[16];
  private long[] distinctCounts;

  /** The stored accumulators of those whose slots have only this batch's rows. */
  private final Map<Integer, byte[]> chains = new HashMap<>();

  private final StateKey stateKey = new StateKey();
  private final ByteReader first = new ByteReader(new byte[0]);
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
      open(id, accumulators);
    } else {
      if (slots[id] == NO_SLOT) {
        restore(id, state.get(stateKey));
      }
      pool.merge(slots[id], accumulators);
    }
    expiries[id] = expiry;
    return id;
  }

  /** How many groups this batch has touched in the key group. */
  int size() {
    return touched.size();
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

  private void open(int id, ByteReader accumulators) {
    if (id == expiries.length) {
      slots = Arrays.copyOf(slots, 2 * id);
      firstStarts = Arrays.copyOf(firstStarts, 2 * id + 1);
      hashes = Arrays.copyOf(hashes, 2 * id);
      expiries = Arrays.copyOf(expiries, 2 * id);
      distinctCounts = Arrays.copyOf(distinctCounts, 2 * id * countsAGroup);
    }
    slots[id] = NO_SLOT;
    hashes[id] = stateKey.hash();
    firsts.write(accumulators.array(), accumulators.position(), accumulators.remaining());
    firstStarts[id + 1] = firsts.size();
    for (int count = 0; count < countsAGroup; count++) {
      distinctCounts[id * countsAGroup + count] = 0;
    }
  }

  /** Gives a group a slot, with its stored accumulators and then its first partial ones. */
  private void restore(int id, @Nullable ByteReader stored) {
    slots[id] = pool.take();
    if (stored != null) {
      for (int count = 0; count < countsAGroup; count++) {
        distinctCounts[id * countsAGroup + count] += stored.readVarLong();
      }
      if (ValueChunks.isMarked(stored)) {
        chains.put(id, stored.copyRemaining());
      } else {
        pool.merge(slots[id], stored);
      }
    }
    first.reset(firsts.array(), firstStarts[id], firstStarts[id + 1] - firstStarts[id]);
    pool.merge(slots[id], first);
  }

  private void storeTouched(KeyValueStore state, OperatorContext context) {
    if (touched.size() == 0) {
      return;
    }
    for (int from = 0; from < touched.size(); from += PREFETCHED_GROUPS) {
      int to = Math.min(touched.size(), from + PREFETCHED_GROUPS);
      state.prefetch(hashes, from, to);
      for (int id = from; id < to; id++) {
        store(id, state, context);
      }
    }
    touched.clear();
    firsts.resize(0);
    chains.clear();
    pool.release();
  }

  private void store(int id, KeyValueStore state, OperatorContext context) {
    int start = touched.start(id);
    int length = touched.length(id);
    stateKey.wrap(touched.data(), start, length, hashes[id]);
    ByteReader stored = slots[id] == NO_SLOT ? state.get(stateKey) : null;
    if (stored != null) {
      restore(id, stored);
    }
    writeValue(id, context);
    state.put(stateKey, value, expiries[id]);
    if (mode == OutputMode.UPDATE) {
      output.add(touched.data(), start, length, value.array(), 0, value.size());
    }
  }

  private void writeValue(int id, OperatorContext context) {
    value.resize(0);
    for (int count = 0; count < countsAGroup; count++) {
      value.writeVarLong(distinctCounts[id * countsAGroup + count]);
    }
    int start = value.size();
    if (slots[id] == NO_SLOT) {
      value.write(firsts.array(), firstStarts[id], firstStarts[id + 1] - firstStarts[id]);
    } else {
      pool.write(slots[id], value);
    }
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
