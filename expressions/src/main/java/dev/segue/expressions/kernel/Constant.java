package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value for every row. */
public final class Constant extends KernelNode {
  /** Some typing rules look at a literal's value. They pass over variables and computed values. */
  public enum Kind {
    LITERAL,
    COMPUTED
  }

  private final Vector single;
  private final Kind kind;

  /** Soft, since one expression may have thousands of constants. */
  private SoftReference<Vector> repeated;

  public Constant(Vector single, Kind kind) {
    super(single.type(), List.of());
    this.single = single;
    this.kind = kind;
    repeated = new SoftReference<>(single);
  }

  public static Constant of(DataType type, @Nullable Object value) {
    return new Constant(Vectors.constant(type, value, 1), Kind.COMPUTED);
  }

  /** The value, as a vector of one row. */
  public Vector single() {
    return single;
  }

  @Nullable Object value() {
    return single.value(0);
  }

  boolean isLiteral() {
    return kind == Kind.LITERAL;
  }

  @Override
  boolean isHarmless() {
    return true;
  }

  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    Vector cached = repeated.get();
    if (cached == null || cached.size() < size) {
      cached = single.select(new int[size], size);
      repeated = new SoftReference<>(cached);
    }
    return cached.size() == size ? cached : cached.view(size, cached.nulls());
  }
}
