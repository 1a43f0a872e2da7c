package dev.segue.operators.aggregate.merge;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.aggregate.group.AccumulatorPool;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.operators.aggregate.group.Measures;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.step.OperatorContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Keeps accumulators that grow with their rows from being rewritten in every batch. Once large,
 * they become a <em>chain</em>: pieces that give the whole when they are merged in order. A piece
 * is some accumulators, or the key of a <em>chunk</em>, which is an entry of its own with an older
 * chain.
 *
 * <p>A chain is the mark, the bytes of all its accumulators, their bytes when they were last
 * merged, and its pieces. Each of those follows twice its length, plus one for a key. A chunk's key
 * is the mark, a batch and a number.
 */
public final class ValueChunks {
  /** A zero that takes two bytes. No accumulators and no other key start so. */
  private static final byte[] MARK = {(byte) 0x80, 0};

  private static final int CHUNK_BYTES = 1 << 10;

  /** Pieces may repeat values, so they are merged whenever they have grown this many times. */
  private static final int GROWTH = 4;

  private final boolean grows;
  private final AccumulatorPool pool;
  private final ByteWriter pieces = new ByteWriter(64);
  private final List<byte[]> discarded = new ArrayList<>();
  private long totalBytes;
  private long mergedBytes;
  private long nextChunk;

  ValueChunks(Measures measures) {
    grows = measures.grows();
    pool = new AccumulatorPool(measures::newAccumulators);
  }

  /** Whether a value is a chain, or a key is a chunk's. */
  public static boolean isMarked(ByteReader bytes) {
    return bytes.remaining() > 1
        && bytes.array()[bytes.position()] == MARK[0]
        && bytes.array()[bytes.position() + 1] == MARK[1];
  }

  /** Copies accumulators or a chain, with a function in place of the copying of accumulators. */
  static void rewrite(
      ByteReader value, ByteWriter out, BiConsumer<ByteReader, ByteWriter> accumulators) {
    if (!isMarked(value)) {
      accumulators.accept(value, out);
      return;
    }
    int start = value.position();
    skipHead(value);
    out.write(value.array(), start, value.position() - start);
    ByteWriter rewritten = new ByteWriter(64);
    while (value.hasMore()) {
      long word = value.readVarLong();
      ByteReader piece = take(value, word);
      if (isKey(word)) {
        writePiece(piece, true, out);
      } else {
        rewritten.resize(0);
        accumulators.accept(piece, rewritten);
        writePiece(rewritten.reader(), false, out);
      }
    }
  }

  /** Whether accumulators of so many bytes should become a chain. */
  public boolean isLarge(int bytes) {
    return grows && bytes >= CHUNK_BYTES;
  }

  /** Adds accumulators or a chain to the chain in the making. */
  public void append(ByteReader value) {
    if (isMarked(value)) {
      value.skip(MARK.length);
      totalBytes += value.readVarLong();
      mergedBytes += value.readVarLong();
      pieces.write(value.array(), value.position(), value.remaining());
    } else {
      totalBytes += value.remaining();
      writePiece(value, false, pieces);
    }
  }

  /** Writes what has been appended as a short value. The rest goes to a chunk. */
  public void finish(ByteWriter out, OperatorContext context) {
    if (mergedBytes > 0 && totalBytes >= GROWTH * mergedBytes) {
      byte[] merged = dissolve(takeChain().reader(), context);
      if (!isLarge(merged.length)) {
        out.write(merged);
        return;
      }
      append(new ByteReader(merged));
    }
    if (pieces.size() >= CHUNK_BYTES) {
      ByteWriter key = new ByteWriter(16);
      key.write(MARK);
      key.writeVarLong(context.batchId());
      key.writeVarLong(nextChunk++);
      long total = totalBytes;
      long merged = mergedBytes > 0 ? mergedBytes : total;
      context
          .state(GroupKeys.TABLE)
          .put(new StateKey().wrap(key), takeChain(), KeyValueStore.NEVER);
      totalBytes = total;
      mergedBytes = merged;
      writePiece(key.reader(), true, pieces);
    }
    ByteWriter chain = takeChain();
    out.write(chain.array(), 0, chain.size());
  }

  /** Merges a chain into plain accumulators, and deletes its chunks. */
  public byte[] dissolve(ByteReader chain, OperatorContext context) {
    int slot = pool.take();
    walk(chain, context, true, piece -> pool.merge(slot, piece));
    ByteWriter merged = new ByteWriter(CHUNK_BYTES);
    pool.write(slot, merged);
    pool.release();
    return merged.toByteArray();
  }

  /** Gives a chain's accumulators in order. */
  static void forEachPiece(ByteReader chain, OperatorContext context, Consumer<ByteReader> action) {
    walk(chain, context, false, action);
  }

  /** Notes that a value's group has closed. Its chunks stay until {@link #deleteDiscarded}. */
  void discard(ByteReader value) {
    if (isMarked(value)) {
      discarded.add(value.copyRemaining());
    }
  }

  void deleteDiscarded(OperatorContext context) {
    discarded.forEach(chain -> walk(new ByteReader(chain), context, true, piece -> {}));
    discarded.clear();
  }

  private ByteWriter takeChain() {
    ByteWriter chain = new ByteWriter(pieces.size() + 32);
    chain.write(MARK);
    chain.writeVarLong(totalBytes);
    chain.writeVarLong(mergedBytes);
    chain.write(pieces.array(), 0, pieces.size());
    pieces.resize(0);
    totalBytes = 0;
    mergedBytes = 0;
    return chain;
  }

  /** A chain is as deep as it has chunks, so this keeps a stack of its own. */
  private static void walk(
      ByteReader chain, OperatorContext context, boolean deletes, Consumer<ByteReader> action) {
    KeyValueStore state = context.state(GroupKeys.TABLE);
    Deque<ByteReader> unfinished = new ArrayDeque<>();
    unfinished.push(skipHead(chain));
    while (!unfinished.isEmpty()) {
      ByteReader rest = unfinished.element();
      if (!rest.hasMore()) {
        unfinished.pop();
        continue;
      }
      long word = rest.readVarLong();
      ByteReader piece = take(rest, word);
      if (isKey(word)) {
        StateKey key = new StateKey().wrap(piece);
        ByteReader chunk = requireNonNull(state.get(key), "a chunk of an aggregate's state");
        unfinished.push(skipHead(new ByteReader(chunk.copyRemaining())));
        if (deletes) {
          state.delete(key);
        }
      } else {
        action.accept(piece);
      }
    }
  }

  private static ByteReader skipHead(ByteReader chain) {
    chain.skip(MARK.length);
    chain.readVarLong();
    chain.readVarLong();
    return chain;
  }

  private static boolean isKey(long word) {
    return (word & 1) == 1;
  }

  private static ByteReader take(ByteReader chain, long word) {
    int length = (int) (word >>> 1);
    return new ByteReader(chain.array(), chain.skip(length), length);
  }

  private static void writePiece(ByteReader piece, boolean isKey, ByteWriter out) {
    out.writeVarLong((long) piece.remaining() << 1 | (isKey ? 1 : 0));
    out.write(piece.array(), piece.position(), piece.remaining());
  }
}
