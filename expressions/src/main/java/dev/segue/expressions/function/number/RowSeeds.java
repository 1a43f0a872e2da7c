package dev.segue.expressions.function.number;

import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;

/**
 * Gives each row a seed of its own, from a call's seed, the row's values and its place in its
 * source. So a seeded draw is the same on replay and for any number of threads.
 */
final class RowSeeds implements FunctionKernel.Body {
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;

  private final ByteWriter identity = new ByteWriter(128);
  private long last;
  private long repeats;

  /** Its arguments are the seed and the whole row. */
  @Override
  public Vector apply(KernelCall rows) {
    Origin origin = rows.origin();
    long[] positions = origin == null ? null : origin.positions();
    return rows.eachLong(
        row -> {
          identity.resize(0);
          identity.writeLong(rows.argument(0).isNull(row) ? 0 : rows.longs(0)[row]);
          identity.writeString(origin == null ? "" : origin.lane());
          identity.writeLong(positions == null ? 0 : positions[row]);
          ValueCodec.writeKey(rows.argument(1), row, identity);
          long hash = hashOf(identity);
          // An array's elements share their row, and follow each other.
          repeats = hash == last ? repeats + 1 : 0;
          last = hash;
          return mix(hash, repeats);
        });
  }

  private static long hashOf(ByteWriter bytes) {
    long hash = 0;
    for (int index = 0; index < bytes.size(); index++) {
      hash = mix(hash, bytes.array()[index]);
    }
    return hash;
  }

  private static long mix(long hash, long value) {
    long product = (hash + value + 1) * GOLDEN;
    return product ^ (product >>> 32);
  }
}
