package dev.segue.operators.aggregate.group;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Accumulators to merge in, which are renewed now and then so that they stay small. */
public final class AccumulatorPool {
  private final Supplier<Accumulators> factory;
  private @Nullable Accumulators accumulators;
  private int used;

  public AccumulatorPool(Supplier<Accumulators> factory) {
    this.factory = factory;
  }

  /** Takes an empty slot. Slots taken in a row have consecutive numbers. */
  public int take() {
    return used++;
  }

  public void merge(int slot, ByteReader state) {
    accumulators().merge(slot, state);
  }

  public void write(int slot, ByteWriter out) {
    accumulators().write(slot, out);
  }

  public int generationOf(int slot) {
    return accumulators().generationOf(slot);
  }

  /** Notes that no slot taken so far is needed any longer. */
  public void release() {
    if (used >= Batch.ROWS) {
      accumulators = null;
      used = 0;
    }
  }

  private Accumulators accumulators() {
    if (accumulators == null) {
      accumulators = factory.get();
    }
    return accumulators;
  }
}
