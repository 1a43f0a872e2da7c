package dev.segue.expressions.kernel;

import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a lambda's body that is the same for all of a row's elements. It is computed once for
 * each row with an element that reaches it.
 */
public final class RowValue extends KernelNode {
  private final LambdaScope scope;
  private final KernelNode value;

  /** A fold applies its lambda again for each place, to the same rows or fewer. */
  private @Nullable Computed latest;

  /** The values for some of a call's rows, which ascend. */
  private static final class Computed {
    private final KernelCall call;
    private final int[] rows;
    private final Vector values;

    Computed(KernelCall call, int[] rows, Vector values) {
      this.call = call;
      this.rows = rows;
      this.values = values;
    }

    /** Finds each owner's place among the rows, and says whether all have one. */
    boolean locate(long[] owners, int[] places) {
      for (int element = 0; element < places.length; element++) {
        places[element] =
            element > 0 && owners[element] == owners[element - 1]
                ? places[element - 1]
                : Arrays.binarySearch(rows, (int) owners[element]);
        if (places[element] < 0) {
          return false;
        }
      }
      return true;
    }
  }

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
    KernelCall call = scope.rows();
    long[] owners = ((LongVector) batch.column(scope.ownerColumn())).values();
    int[] places = new int[batch.size()];
    if (value instanceof InputColumn) {
      Arrays.setAll(places, element -> (int) owners[element]);
      return new Repeats(value.evaluate(call.batch()), places);
    }
    Computed known = latest;
    if (known != null && known.call == call && known.locate(owners, places)) {
      return new Repeats(known.values, places);
    }
    int[] rows = new int[batch.size()];
    int count = 0;
    for (int element = 0; element < places.length; element++) {
      if (count == 0 || rows[count - 1] != owners[element]) {
        rows[count++] = (int) owners[element];
      }
      places[element] = count - 1;
    }
    Vector values = value.evaluateAt(call.batch(), rows, count);
    latest = new Computed(call, Arrays.copyOf(rows, count), values);
    return new Repeats(values, places);
  }
}
