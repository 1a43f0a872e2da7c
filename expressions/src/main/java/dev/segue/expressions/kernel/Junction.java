package dev.segue.expressions.kernel;

import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.List;

/**
 * {@code and} or {@code or}. An operand that can fail sees only the rows that are still undecided.
 */
public final class Junction extends KernelNode {
  /** The value that settles a row: 0 for {@code and}, 1 for {@code or}. */
  private final long decisive;

  private final boolean harmless;

  private Junction(long decisive, List<KernelNode> operands) {
    super(Primitive.BOOLEAN, operands);
    this.decisive = decisive;
    harmless = areHarmless(operands);
  }

  public static KernelNode and(List<KernelNode> operands) {
    return new Junction(0, operands).folded();
  }

  public static KernelNode or(List<KernelNode> operands) {
    return new Junction(1, operands).folded();
  }

  @Override
  boolean isHarmless() {
    return harmless;
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    long[] decided = new long[size];
    boolean[] unknown = null;
    for (int i = 0; i < inputs().size(); i++) {
      KernelNode operand = inputs().get(i);
      LongVector values =
          i == 0 || operand.isHarmless()
              ? (LongVector) operand.evaluate(batch)
              : evaluateUndecided(operand, batch, decided);
      decide(values, decided);
      unknown = Vectors.eitherNull(unknown, values.nulls(), size);
    }
    boolean[] nulls = null;
    if (unknown != null) {
      nulls = new boolean[size];
      for (int row = 0; row < size; row++) {
        nulls[row] = unknown[row] && decided[row] == 0;
      }
    }
    long flip = 1 - decisive;
    for (int row = 0; row < size; row++) {
      decided[row] ^= flip;
    }
    return new LongVector(Primitive.BOOLEAN, size, decided, nulls);
  }

  private void decide(LongVector operand, long[] decided) {
    long[] values = operand.values();
    boolean[] nulls = operand.nulls();
    long flip = 1 - decisive;
    if (nulls == null) {
      for (int row = 0; row < decided.length; row++) {
        decided[row] |= values[row] ^ flip;
      }
    } else {
      for (int row = 0; row < decided.length; row++) {
        decided[row] |= nulls[row] ? 0 : values[row] ^ flip;
      }
    }
  }

  private static LongVector evaluateUndecided(KernelNode operand, Batch batch, long[] decided) {
    int[] rows = new int[decided.length];
    int count = 0;
    for (int row = 0; row < decided.length; row++) {
      rows[count] = row;
      count += 1 - (int) decided[row];
    }
    if (count == 0) {
      return new LongVector(Primitive.BOOLEAN, decided.length, decided, null);
    }
    Interleaving spread = new Interleaving(Primitive.BOOLEAN, decided.length);
    spread.put(operand.evaluateAt(batch, rows, count), rows);
    return (LongVector) spread.build();
  }
}
