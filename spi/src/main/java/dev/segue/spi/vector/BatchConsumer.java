package dev.segue.spi.vector;

import java.io.IOException;

/** Takes batches as they are produced. It may keep them. */
@FunctionalInterface
public interface BatchConsumer {
  void accept(Batch batch) throws IOException;
}
