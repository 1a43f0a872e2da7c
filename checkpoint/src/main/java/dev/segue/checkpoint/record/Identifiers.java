package dev.segue.checkpoint.record;

import java.util.SplittableRandom;
import java.util.UUID;

/** Makes the ids of queries and runs. */
public final class Identifiers {
  private static final SplittableRandom RANDOM =
      new SplittableRandom(
          System.nanoTime()
              ^ System.currentTimeMillis() << 20
              ^ ProcessHandle.current().pid() << 44);

  private Identifiers() {}

  /** A random UUID. It need not be unguessable, and a secure source would slow every start. */
  public static synchronized String random() {
    return new UUID(
            RANDOM.nextLong() & ~0xf000L | 0x4000L, RANDOM.nextLong() >>> 2 | Long.MIN_VALUE)
        .toString();
  }
}
