package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.partial.PartialGroupReader;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;

/**
 * Merges partial groups straight into the state. Where few of a batch's parts share a group, that
 * costs less than gathering them in {@link OpenGroups}, and gives the same values.
 */
final class ScatteredGroups {
  private static final int AT_ONCE = 64;

  private final AccumulatorPool pool;
  private final ValueChunks chunks;

  private final int[] hashes = new int[AT_ONCE];
  private final StateKey key = new StateKey();
  private final PartialGroupReader group = new PartialGroupReader();
  private final ByteWriter value = new ByteWriter(64);

  ScatteredGroups(Measures measures, ValueChunks chunks) {
    this.chunks = chunks;
    pool = new AccumulatorPool(measures::newAccumulators);
  }

  void merge(ByteReader message, OperatorContext context) {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    ByteReader ahead = new ByteReader(message.array(), message.position(), message.remaining());
    while (ahead.hasMore()) {
      int count = hashNext(ahead);
      state.prefetch(hashes, 0, count);
      for (int index = 0; index < count; index++) {
        mergeNext(message, hashes[index], state, context);
      }
      pool.release();
    }
  }

  /** Hashes the keys of the next few groups, and returns how many. */
  private int hashNext(ByteReader in) {
    int count = 0;
    for (; count < AT_ONCE && in.hasMore(); count++) {
      group.read(in);
      hashes[count] = key.wrap(group.key()).hash();
    }
    return count;
  }

  private void mergeNext(ByteReader in, int hash, KeyValueStore state, OperatorContext context) {
    group.read(in);
    ByteReader bytes = group.key();
    key.wrap(bytes.array(), bytes.position(), bytes.remaining(), hash);
    ByteReader stored = state.get(key);
    value.resize(0);
    if (stored == null) {
      ByteReader partial = group.accumulators();
      value.write(partial.array(), partial.position(), partial.remaining());
    } else {
      int slot = pool.take();
      // An earlier job's aggregates may have grown into a chain.
      pool.merge(
          slot,
          ValueChunks.isMarked(stored)
              ? new ByteReader(chunks.dissolve(new ByteReader(stored.copyRemaining()), context))
              : stored);
      pool.merge(slot, group.accumulators());
      pool.write(slot, value);
    }
    state.put(key, value, group.expiry());
  }
}
