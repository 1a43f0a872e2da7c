package dev.segue.expressions.cast;

import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/** Conversions between types, as Spark's ANSI {@code cast} makes them. */
public final class Casts {
  private enum FieldMatch {
    BY_POSITION,
    BY_NAME
  }

  private Casts() {}

  /** Whether a cast is allowed. It may still fail for some values. */
  public static boolean canCast(DataType from, DataType to) {
    if (from.equals(to) || from == Primitive.VOID || to == Primitive.STRING) {
      return true;
    } else if (from.isNested() || to.isNested()) {
      return Coercion.allParts(from, to, Casts::canCast);
    } else if (from == Primitive.STRING) {
      return to != Primitive.VOID;
    } else if (from.isNumeric() || to.isNumeric()) {
      DataType number = from.isNumeric() ? from : to;
      DataType other = from.isNumeric() ? to : from;
      return other.isNumeric()
          || other == Primitive.BOOLEAN
          || other == Primitive.TIMESTAMP
          || (other instanceof IntervalType && !number.isFloating());
    }
    return Coercion.areAlike(from, to);
  }

  /** Converts values, or throws a {@link SegueException} with the first that does not fit. */
  public static Vector cast(Vector vector, DataType type) {
    if (!canCast(vector.type(), type)) {
      throw new SegueException(vector.type() + " cannot be cast to " + type);
    }
    return convert(vector, type, FailurePolicy.UNNAMED, FieldMatch.BY_POSITION);
  }

  /** Converts values, with a null for each that does not fit. */
  public static Vector tryCast(Vector vector, DataType type) {
    return convert(
        vector, type, new FailurePolicy(null, FailurePolicy.Outcome.NULL), FieldMatch.BY_POSITION);
  }

  /** Like {@link #cast}, but structs' fields match by name, and a missing one is null. */
  public static Vector widen(Vector vector, DataType type) {
    return convert(vector, type, FailurePolicy.UNNAMED, FieldMatch.BY_NAME);
  }

  public static KernelNode node(KernelNode value, DataType type, FailurePolicy onFailure) {
    DataType from = value.type();
    if (from.equals(type)) {
      return value;
    } else if (from == Primitive.VOID && value instanceof Constant) {
      return Constant.of(type, null);
    }
    // A value of no type is always null, but it may fail, as `raise_error` does.
    FunctionKernel.Body body =
        rows ->
            from == Primitive.VOID
                ? Vectors.nulls(type, rows.size())
                : convert(rows, FieldMatch.BY_POSITION);
    FunctionKernel.Risk risk =
        onFailure.outcome() == FailurePolicy.Outcome.NULL || alwaysFits(from, type)
            ? FunctionKernel.Risk.NONE
            : FunctionKernel.Risk.MAY_FAIL;
    return new FunctionKernel(
            type, List.of(value), body, FunctionKernel.Nulls.PROPAGATE, risk, onFailure)
        .folded();
  }

  /** The sentences for a value that does not survive a cast. */
  static String problem(KernelCall rows, String what) {
    String problem = what + " " + rows.type();
    return rows.onFailure().expression() == null ? problem : KernelCall.advise(problem, "try_cast");
  }

  private static boolean alwaysFits(DataType from, DataType to) {
    return from.isNumeric()
        && (to.isFloating()
            || (from.isIntegral() && to.isIntegral() && Widening.ofNumbers(from, to) == to));
  }

  private static Vector convert(
      Vector vector, DataType type, FailurePolicy onFailure, FieldMatch match) {
    if (vector.type().equals(type)) {
      return vector;
    } else if (vector instanceof NullVector) {
      return Vectors.nulls(type, vector.size());
    }
    return convert(
        new KernelCall(type, List.of(vector), new Batch(List.of(), vector.size()), onFailure)
            .propagateNulls(),
        match);
  }

  private static Vector convert(KernelCall rows, FieldMatch match) {
    Vector from = rows.argument(0);
    DataType to = rows.type();
    if (from instanceof BytesVector bytes) {
      return Values.isBytes(to)
          ? new BytesVector(to, rows.size(), bytes.slices(), bytes.ids(), rows.nulls())
          : TextCasts.parse(rows);
    } else if (to == Primitive.STRING) {
      return rows.eachText((row, out) -> ValueText.write(from, row, out));
    } else if (from instanceof StructVector struct) {
      return convertStruct(rows, struct, match);
    } else if (from instanceof ArrayVector array) {
      Elements kept = Elements.of(array);
      return new ArrayVector(
          to,
          rows.size(),
          kept.offsets(),
          convert(
              kept.select(array.elements()), ((ArrayType) to).element(), rows.onFailure(), match),
          rows.nulls());
    } else if (from instanceof MapVector map) {
      return convertMap(rows, map, match);
    }
    return from.type() instanceof IntervalType || to instanceof IntervalType
        ? IntervalCasts.convert(rows)
        : NumberCasts.convert(rows);
  }

  private static Vector convertStruct(KernelCall rows, StructVector struct, FieldMatch match) {
    StructType to = (StructType) rows.type();
    List<Vector> fields = new ArrayList<>();
    for (int i = 0; i < to.size(); i++) {
      int source = match == FieldMatch.BY_NAME ? ((StructType) struct.type()).find(to.name(i)) : i;
      fields.add(
          convert(
              source < 0 ? new NullVector(rows.size()) : struct.fields().get(source),
              to.type(i),
              rows.onFailure(),
              match));
    }
    return new StructVector(to, rows.size(), fields, rows.nulls());
  }

  private static Vector convertMap(KernelCall rows, MapVector map, FieldMatch match) {
    MapType to = (MapType) rows.type();
    Elements kept = Elements.of(map);
    Vector keys = convert(kept.select(map.keys()), to.key(), rows.onFailure(), match);
    Vector values = convert(kept.select(map.values()), to.value(), rows.onFailure(), match);
    for (int row = 0; keys.nulls() != null && row < rows.size(); row++) {
      for (int i = kept.offsets()[row]; i < kept.offsets()[row + 1]; i++) {
        if (keys.isNull(i)) {
          rows.fail(row, "a map's key cannot be null");
        }
      }
    }
    return new MapVector(to, rows.size(), kept.offsets(), keys, values, rows.nulls());
  }
}
