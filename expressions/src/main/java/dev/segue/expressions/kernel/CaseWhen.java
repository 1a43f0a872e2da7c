package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.List;

/** The value of the first true condition. Each part sees only the rows that reach it. */
public final class CaseWhen extends KernelNode {
  /** The parts are conditions and values in pairs, then the value for the remaining rows. */
  public CaseWhen(DataType type, List<KernelNode> parts) {
    super(type, parts);
  }

  @Override
  public Vector evaluate(Batch batch) {
    Interleaving result = new Interleaving(type(), batch.size());
    int[] open = Vectors.range(0, batch.size());
    int count = batch.size();
    int last = inputs().size() - 1;
    for (int part = 0; part < last && count > 0; part += 2) {
      LongVector condition = (LongVector) inputs().get(part).evaluateAt(batch, open, count);
      int[] taken = new int[count];
      int[] left = new int[count];
      int takenCount = 0;
      for (int i = 0; i < count; i++) {
        taken[takenCount] = open[i];
        left[i - takenCount] = open[i];
        takenCount += condition.isNull(i) ? 0 : (int) condition.values()[i];
      }
      if (takenCount > 0) {
        result.put(inputs().get(part + 1).evaluateAt(batch, taken, takenCount), taken);
      }
      open = left;
      count -= takenCount;
    }
    if (count > 0) {
      result.put(inputs().get(last).evaluateAt(batch, open, count), open);
    }
    return result.build();
  }
}
