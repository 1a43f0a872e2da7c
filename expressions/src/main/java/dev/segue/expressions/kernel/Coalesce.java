package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.List;

/** The first value that is not null. Each sees only the rows where those before it are null. */
public final class Coalesce extends KernelNode {
  public Coalesce(DataType type, List<KernelNode> values) {
    super(type, values);
  }

  @Override
  public Vector evaluate(Batch batch) {
    Interleaving result = new Interleaving(type(), batch.size());
    int[] open = Vectors.range(0, batch.size());
    int count = batch.size();
    for (int next = 0; next < inputs().size() && count > 0; next++) {
      Vector values = inputs().get(next).evaluateAt(batch, open, count);
      result.put(values, open);
      boolean[] nulls = values.nulls();
      if (nulls == null) {
        break;
      }
      int[] left = new int[count];
      count = 0;
      for (int i = 0; i < left.length; i++) {
        left[count] = open[i];
        count += nulls[i] ? 1 : 0;
      }
      open = left;
    }
    return result.build();
  }
}
