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

  /** Keeps rows for a {@link Distribution.KeysOnly} output. They are numbered from 0, as kept. */
  void keep(Batch rows) throws IOException;
}
