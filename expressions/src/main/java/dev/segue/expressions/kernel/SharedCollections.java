package dev.segue.expressions.kernel;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands for arrays or maps that many rows have in common, since repeating one would copy it. It
 * gives each row's place among {@link #values}, or null if that row's is null.
 */
public final class SharedCollections extends KernelNode {
  private final Function<Batch, Repeats> repeats;
  private @Nullable Vector values;

  public SharedCollections(Constant collection) {
    this(collection, batch -> new Repeats(collection.single(), new int[batch.size()]));
  }

  public SharedCollections(RowValue collection) {
    this(collection, collection::repeats);
  }

  private SharedCollections(KernelNode collection, Function<Batch, Repeats> repeats) {
    super(Primitive.INT, List.of(collection));
    this.repeats = repeats;
  }

  /** The collections of the latest evaluation. */
  public Vector values() {
    return requireNonNull(values);
  }

  @Override
  boolean isHarmless() {
    return areHarmless(inputs());
  }

  @Override
  public Vector evaluate(Batch batch) {
    Repeats found = repeats.apply(batch);
    values = found.values();
    long[] places = new long[batch.size()];
    Arrays.setAll(places, row -> found.places()[row]);
    boolean[] nulls = found.values().nulls() == null ? null : new boolean[places.length];
    for (int row = 0; nulls != null && row < nulls.length; row++) {
      nulls[row] = found.values().isNull(found.places()[row]);
    }
    return new LongVector(type(), places.length, places, nulls);
  }
}
