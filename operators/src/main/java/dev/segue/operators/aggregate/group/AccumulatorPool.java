package dev.segue.operators.aggregate.group;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Accumulators to merge in, which are renewed now and then so that they stay small. */
public final class AccumulatorPool {
  private static final long MOST_MERGED_BYTES = 4 << 20;

  private final Supplier<Accumulators> factory;
  private @Nullable Accumulators accumulators;
  private int used;
  private int expected;
  private long mergedBytes;
  private final ByteWriter combined = new ByteWriter(64);
  private final ByteReader part = new ByteReader(combined.array());

  public AccumulatorPool(Supplier<Accumulators> factory) {
    this.factory = factory;
  }

  /** Takes an empty slot. Slots taken in a row have consecutive numbers. */
  public int take() {
    return used++;
  }

  public void merge(int slot, ByteReader state) {
    mergedBytes += state.remaining();
    accumulators().merge(slot, state);
  }

  public void write(int slot, ByteWriter out) {
    accumulators().write(slot, out);
  }

  public int generationOf(int slot) {
    return accumulators().generationOf(slot);
  }

  /**
   * Merges two groups' accumulators, of which either may be left out as no bytes. It releases the
   * pool.
   */
  public byte[] combine(byte[] earlier, byte[] later) {
    if (earlier.length == 0 || later.length == 0) {
      return earlier.length == 0 ? later : earlier;
    }
    int slot = take();
    merge(slot, earlier);
    merge(slot, later);
    return finish(slot);
  }

  /** Merges some groups' accumulators in order. It releases the pool. */
  public byte[] combine(List<byte[]> parts) {
    int slot = take();
    parts.forEach(state -> merge(slot, state));
    return finish(slot);
  }

  /** Notes that no slot taken so far is needed any longer. */
  public void release() {
    if (used >= Batch.ROWS || mergedBytes >= MOST_MERGED_BYTES) {
      accumulators = null;
      expected = used >= Batch.ROWS ? used : 0;
      used = 0;
      mergedBytes = 0;
    }
  }

  private void merge(int slot, byte[] state) {
    part.reset(state, 0, state.length);
    merge(slot, part);
  }

  private byte[] finish(int slot) {
    combined.resize(0);
    write(slot, combined);
    release();
    return combined.toByteArray();
  }

  private Accumulators accumulators() {
    if (accumulators == null) {
      accumulators = factory.get();
      accumulators.reserve(expected);
    }
    return accumulators;
  }
}
