package dev.segue.operators.aggregate.merge;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Grouping;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.operators.aggregate.group.Records;
import dev.segue.operators.aggregate.partial.PartialGroupReader;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.Messages;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges rows' windows into sessions. A key has one entry, which lists its open sessions in order,
 * each as a start, an end, and accumulators with their length. The entry expires with its first
 * session, and the others are then put back.
 */
public final class SessionOperator extends AggregateOperator {
  private static final int NO_SLOT = -1;

  private final OutputMode mode;
  private final AccumulatorPool pool;
  private final KeyTable touched = new KeyTable(16);

  /** New windows, as a key's number and a start, with an end and accumulators. */
  private final Records pieces = new Records();

  /** What is left of evicted entries. */
  private final Records stillOpen = new Records();

  /**
   * The session in the making: its slot on the pool, and whether pieces before that slot's went to
   * a chain.
   */
  private int slot;

  private boolean isChained;
  private boolean isOpen;
  private long sessionStart;
  private long sessionEnd;

  private final PartialGroupReader group = new PartialGroupReader();
  private final StateKey stateKey = new StateKey();
  private final ByteWriter key = new ByteWriter(64);
  private final ByteWriter value = new ByteWriter(64);
  private final ByteWriter sessions = new ByteWriter(64);
  private final ByteReader keyView = new ByteReader(key.array());
  private final ByteReader valueView = new ByteReader(value.array());

  public SessionOperator(
      Grouping grouping, Measures measures, OutputMode mode, @Nullable StateConversion conversion) {
    super(grouping, measures, conversion);
    this.mode = mode;
    pool = new AccumulatorPool(measures::newAccumulators);
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    Messages messages = new Messages(rows);
    for (int message = 0; message < messages.size(); message++) {
      ByteReader in = messages.bytes(message);
      while (in.hasMore()) {
        group.read(in);
        addPiece(group.key(), group.accumulators());
      }
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    long closing = context.watermarks().closing();
    if (touched.size() > 0) {
      mergePieces(state, context);
    }
    state.evict((stored, list) -> emitThrough(closing, stored, list));
    putBack(state);
    if (mode == OutputMode.COMPLETE) {
      state.forEach((stored, list) -> emitThrough(KeyValueStore.NEVER, stored, list));
    }
    output.endKeyGroup(context);
    chunks.deleteDiscarded(context);
  }

  @Override
  public void showState(OperatorContext context) throws IOException {
    context
        .state(GroupKeys.TABLE)
        .forEach((stored, list) -> emitThrough(KeyValueStore.NEVER, stored, list));
    output.endKeyGroup(context);
  }

  private void addPiece(ByteReader groupKey, ByteReader accumulators) {
    byte[] bytes = groupKey.array();
    int start = groupKey.position() + GroupKeys.WINDOW_END;
    int length = groupKey.remaining() - GroupKeys.WINDOW_END;
    key.resize(0);
    key.writeInt(touched.add(bytes, start, length, KeyHash.of(bytes, start, length)));
    key.writeSortable(GroupKeys.windowStart(groupKey));
    value.resize(0);
    value.writeLong(GroupKeys.windowEnd(groupKey));
    value.write(accumulators.array(), accumulators.position(), accumulators.remaining());
    pieces.add(key.array(), 0, key.size(), value.array(), 0, value.size());
  }

  /** Sweeps each key's pieces and stored sessions in order of time, and joins those that touch. */
  private void mergePieces(KeyValueStore state, OperatorContext context) {
    int id = -1;
    ByteReader stored = new ByteReader(new byte[0]);
    for (int piece : pieces.sorted()) {
      pieces.view(piece, keyView, valueView);
      int pieceId = keyView.readInt();
      if (pieceId != id) {
        if (id >= 0) {
          endKey(id, stored, state, context);
        }
        id = pieceId;
        ByteReader entry =
            state.get(stateKey.wrap(touched.data(), touched.start(id), touched.length(id)));
        stored = new ByteReader(entry == null ? new byte[0] : entry.copyRemaining());
      }
      long start = keyView.readSortable();
      sweepStored(stored, start, context);
      sweep(start, valueView.readLong(), valueView, context);
    }
    endKey(id, stored, state, context);
    pieces.clear();
    touched.clear();
  }

  private void endKey(int id, ByteReader stored, KeyValueStore state, OperatorContext context) {
    sweepStored(stored, Long.MAX_VALUE, context);
    closeSession(context);
    store(touched.data(), touched.start(id), touched.length(id), state);
  }

  /**
   * Takes the stored sessions that start by a time. Those that no piece touches keep their bytes.
   */
  private void sweepStored(ByteReader stored, long time, OperatorContext context) {
    while (stored.hasMore() && LittleEndian.readLong(stored.array(), stored.position()) <= time) {
      int from = stored.position();
      long start = stored.readLong();
      long end = stored.readLong();
      int length = stored.readVarInt();
      int accumulators = stored.skip(length);
      if (end >= time || (isOpen && start <= sessionEnd)) {
        sweep(start, end, new ByteReader(stored.array(), accumulators, length), context);
      } else {
        closeSession(context);
        sessions.write(stored.array(), from, stored.position() - from);
      }
    }
  }

  private void sweep(long start, long end, ByteReader accumulators, OperatorContext context) {
    if (!isOpen || start > sessionEnd) {
      closeSession(context);
      isOpen = true;
      slot = NO_SLOT;
      sessionStart = start;
      sessionEnd = start;
    }
    sessionEnd = Math.max(sessionEnd, end);
    extendSession(accumulators);
  }

  private void extendSession(ByteReader accumulators) {
    if (ValueChunks.isMarked(accumulators)) {
      appendSlotToChain();
      chunks.append(accumulators);
    } else {
      slot = slot == NO_SLOT ? pool.take() : slot;
      pool.merge(slot, accumulators);
    }
  }

  private void appendSlotToChain() {
    isChained = true;
    if (slot != NO_SLOT) {
      value.resize(0);
      pool.write(slot, value);
      chunks.append(value.reader());
      slot = NO_SLOT;
    }
  }

  private void closeSession(OperatorContext context) {
    if (!isOpen) {
      return;
    }
    isOpen = false;
    value.resize(0);
    if (!isChained) {
      pool.write(slot, value);
    }
    if (isChained || chunks.isLarge(value.size())) {
      appendSlotToChain();
      value.resize(0);
      chunks.finish(value, context);
      isChained = false;
    }
    pool.release();
    sessions.writeLong(sessionStart);
    sessions.writeLong(sessionEnd);
    sessions.writeSized(value.array(), 0, value.size());
  }

  /** Stores, and forgets, the sessions appended so far. */
  private void store(byte[] keys, int start, int length, KeyValueStore state) {
    long expiry =
        mode == OutputMode.COMPLETE
            ? KeyValueStore.NEVER
            : LittleEndian.readLong(sessions.array(), Long.BYTES);
    state.put(stateKey.wrap(keys, start, length), sessions, expiry);
    sessions.resize(0);
  }

  private void emitThrough(long through, ByteReader stored, ByteReader list) {
    if (ValueChunks.isMarked(stored)) {
      return;
    }
    while (list.hasMore()
        && LittleEndian.readLong(list.array(), list.position() + Long.BYTES) <= through) {
      key.resize(0);
      GroupKeys.beginWindow(key, list.readLong(), list.readLong());
      key.write(stored.array(), stored.position(), stored.remaining());
      int length = list.readVarInt();
      valueView.reset(list.array(), list.skip(length), length);
      output.add(key.array(), 0, key.size(), list.array(), valueView.position(), length);
      if (through != KeyValueStore.NEVER) {
        chunks.discard(valueView);
      }
    }
    if (list.hasMore()) {
      stillOpen.add(stored, list);
    }
  }

  private void putBack(KeyValueStore state) {
    for (int entry = 0; entry < stillOpen.size(); entry++) {
      stillOpen.view(entry, keyView, valueView);
      sessions.write(valueView.array(), valueView.position(), valueView.remaining());
      store(keyView.array(), keyView.position(), keyView.remaining(), state);
    }
    stillOpen.clear();
  }
}
