package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A part of a lambda's body that is the same for all of a row's elements. It is computed once for
 * each row with an element that reaches it.
 */
public final class RowValue extends KernelNode {
  private final LambdaScope scope;
  private final KernelNode value;

  RowValue(LambdaScope scope, KernelNode value) {
    super(value.type(), List.of());
    this.scope = scope;
    this.value = value;
  }

  @Override
  boolean isHarmless() {
    return value.isHarmless();
  }

  @Override
  void addColumns(BitSet into) {
    into.set(scope.ownerColumn());
  }

  @Override
  public Vector evaluate(Batch batch) {
    Repeats repeats = repeats(batch);
    return repeats.values().select(repeats.places(), batch.size());
  }

  Repeats repeats(Batch batch) {
    long[] owners = ((LongVector) batch.column(scope.ownerColumn())).values();
    int[] places = new int[batch.size()];
    if (value instanceof InputColumn) {
      Arrays.setAll(places, element -> (int) owners[element]);
      return new Repeats(value.evaluate(scope.rows()), places);
    }
    int[] rows = new int[batch.size()];
    int count = 0;
    for (int element = 0; element < places.length; element++) {
      if (count == 0 || rows[count - 1] != owners[element]) {
        rows[count++] = (int) owners[element];
      }
      places[element] = count - 1;
    }
    return new Repeats(value.evaluateAt(scope.rows(), rows, count), places);
  }
}
