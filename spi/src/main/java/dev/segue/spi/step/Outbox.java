package dev.segue.spi.step;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Batch;
import java.io.IOException;

/** Receives the messages that a combiner sends. */
public interface Outbox extends RowContext {
  /**
   * The message to the key group of a {@link dev.segue.spi.bytes.KeyHash}, to append to. Ask again
   * in each call of the combiner: between calls it may be sent.
   */
  ByteWriter to(int hash);

  /**
   * The numbers of the first so many hashes, in the order in which to write their messages. Those
   * of one key group stay in order and come together, which spares the processor's cache.
   */
  int[] byGroup(int[] hashes, int count);

  /** Keeps rows for a {@link Distribution.KeysOnly} output. They are numbered from 0, as kept. */
  void keep(Batch rows) throws IOException;
}
